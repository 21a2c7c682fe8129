// The arcade lettering: a five by seven font of our own, drawn as a path so that no font is fetched.
import { glyph, h } from './dom.js';

/** Seven rows from the top, each a base-32 digit whose bits are its five pixels. */
const LETTERS: Record<string, string | undefined> = {
  ...{ A: '4ahhvhh', B: 'uhhuhhu', C: 'ehggghe', D: 'sihhhis', E: 'vgguggv', F: 'vgguggg', G: 'fggjhhf' },
  ...{ H: 'hhhvhhh', I: 'v44444v', J: '1111hhe', K: 'hikokih', L: 'ggggggv', M: 'hrvlhhh', N: 'hptnjhh' },
  ...{ O: 'ehhhhhe', P: 'uhhhugg', Q: 'ehhhlid', R: 'uhhhuih', S: 'ehge1he', T: 'v444444', U: 'hhhhhhe' },
  ...{ V: 'hhhhra4', W: 'hhhlvrh', X: 'hha4ahh', Y: 'hhha444', Z: 'v1248gv' },
  ...{ 0: 'ehhhhhe', 1: '4c4444v', 2: 'eh168gv', 3: 'v2461he', 4: '26aiv22', 5: 'vgu11he', 6: '68guhhe' },
  ...{ 7: 'v124888', 8: 'ehhehhe', 9: 'ehhf12c', '-': '000e000', '!': '4444404', '?': 'eh12404' },
  ...{ ',': '0000448', '.': '0000004', ' ': '0000000' },
};

const [WIDTH, HEIGHT] = [5, 7];
/** Pixels are a little wider than their pitch, which makes upright strokes bold. */
const PIXEL = 1.45;
const ADVANCE = 7;
const LONGEST = 24;

/** The text in capitals of pixels, as tall as the font size. Text that the font cannot spell is left plain. */
export function pixelText(text: string): HTMLElement {
  const letters = Array.from(text.toUpperCase(), (letter) => LETTERS[letter]);
  if (letters.includes(undefined) || letters.length > LONGEST)
    return h('span', { className: 'plain-text' }, text);
  let outline = '';
  letters.forEach((rows = '', index) => {
    for (let y = 0; y < HEIGHT; y++) {
      for (let x = 0; x < WIDTH; x++) {
        if ((parseInt(rows[y], 32) >> (WIDTH - 1 - x)) & 1)
          outline += `M${index * ADVANCE + x} ${y}h${PIXEL}v1h-${PIXEL}z`;
      }
    }
  });
  const picture = glyph(letters.length * ADVANCE - 1.5, HEIGHT, outline);
  return h('span', { className: 'pixel-text' }, picture, h('span', { className: 'unseen' }, text));
}
