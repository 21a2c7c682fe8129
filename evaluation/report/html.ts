/** Markup that we wrote. Anything else that goes into a page is text. */
export class Html {
  constructor(readonly markup: string) {}
}

export type Content = Html | string | number | false | readonly Content[];

/** A template whose values are escaped, so a name from a user's file cannot become markup. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Html {
  return new Html(String.raw({ raw: parts }, ...values.map(toMarkup)));
}

function toMarkup(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (typeof content === 'object') return content.map(toMarkup).join('');
  if (typeof content === 'number') return String(Number(content.toFixed(2)));
  return (content || '').replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
