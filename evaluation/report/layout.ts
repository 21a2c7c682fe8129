// What our pages have in common.
import type { Table } from '../tables.js';
import { Html, markup } from './html.js';
import { STYLE } from './style.js';

/** One HTML page that needs no other file and no network. */
export function page(title: string, body: Html, moreStyle = ''): string {
  return markup`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
  <title>${title}</title>
  <style>${new Html(STYLE + moreStyle)}</style>
</head>
<body>
  ${body}
</body>
</html>
`.markup;
}

export function table({ head, rows }: Table, nameColumns = 1): Html {
  const kind = (column: number): string => (column < nameColumns ? 'name' : 'figure');
  return markup`<div class="scrolls"><table>
    <tr>${head.map((cell, column) => markup`<th class="${kind(column)}">${cell}</th>`)}</tr>
    ${rows.map((row) => markup`<tr>${row.map((cell, column) => markup`<td class="${kind(column)}">${cell}</td>`)}</tr>`)}
  </table></div>`;
}
