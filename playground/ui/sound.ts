// Every sound is a few notes from an oscillator.
interface Tune {
  readonly wave: OscillatorType;
  /** Of each note. */
  readonly seconds: number;
  /** In semitones from the A above middle C. */
  readonly notes: readonly number[];
  /** How far each note bends as it sounds, in semitones. */
  readonly bend?: number;
}

const TUNES = {
  move: { wave: 'square', seconds: 0.04, notes: [3] },
  choose: { wave: 'square', seconds: 0.06, notes: [3, 10] },
  back: { wave: 'square', seconds: 0.06, notes: [3, -4] },
  start: { wave: 'square', seconds: 0.12, notes: [-7, -2, 0, 5, 3, 0, 3, 8, 7, 10, 12, 17] },
  dot: { wave: 'triangle', seconds: 0.08, notes: [-7], bend: 9 },
  powerPellet: { wave: 'sawtooth', seconds: 0.09, notes: [-14, -10, -7, -2], bend: 7 },
  fruit: { wave: 'triangle', seconds: 0.07, notes: [12, 19, 24] },
  ghost: { wave: 'square', seconds: 0.3, notes: [-17], bend: 36 },
  death: { wave: 'sawtooth', seconds: 0.14, notes: [9, 6, 3, 0, -4, -9, -16], bend: -5 },
  win: { wave: 'square', seconds: 0.1, notes: [3, 7, 10, 15, 10, 15, 19, 22] },
} satisfies Record<string, Tune>;

export type SoundName = keyof typeof TUNES;

const VOLUME = { square: 0.04, sawtooth: 0.05, triangle: 0.14 };
const MUTED_KEY = 'pacman-gym/muted/1';

let muted = wasMuted();
let audio: AudioContext | undefined;

export const isMuted = (): boolean => muted;

export function setMuted(value: boolean): void {
  muted = value;
  if (muted) {
    // Closing it also cuts off a tune that has begun.
    void audio?.close();
    audio = undefined;
  }
  try {
    localStorage.setItem(MUTED_KEY, String(muted));
  } catch {
    // Without storage, the switch lasts for this visit.
  }
}

function wasMuted(): boolean {
  try {
    return localStorage.getItem(MUTED_KEY) === 'true';
  } catch {
    return false;
  }
}

export function playSound(name: SoundName): void {
  // A browser allows no sound before the first key or click, as in a game that a link has opened.
  if (muted || typeof AudioContext === 'undefined' || navigator.userActivation?.hasBeenActive === false)
    return;
  audio ??= new AudioContext();
  if (audio.state === 'suspended') void audio.resume().catch(() => undefined);
  const { wave, seconds, notes, bend = 0 }: Tune = TUNES[name];
  const loudness = VOLUME[TUNES[name].wave];
  const oscillator = new OscillatorNode(audio, { type: wave });
  const envelope = new GainNode(audio, { gain: 0 });
  const begin = audio.currentTime;
  notes.forEach((note, index) => {
    const [start, end] = [begin + index * seconds, begin + (index + 0.95) * seconds];
    oscillator.detune.setValueAtTime(100 * note, start).linearRampToValueAtTime(100 * (note + bend), end);
    envelope.gain.setValueAtTime(loudness, start).linearRampToValueAtTime(0, end);
  });
  oscillator.connect(envelope).connect(audio.destination);
  oscillator.start(begin);
  oscillator.stop(begin + notes.length * seconds);
}
