import { toJson } from '../core/json.js';
import type { Page } from './data.js';
import { script, style } from './generated/page.js';

/** The page's script writes users' text only as text. With `live` it fetches `data` from its own server. */
export function htmlOf(page: Page, live = false): string {
  const policy = `default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:${live ? "; connect-src 'self'" : ''}`;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="icon" href="data:,">
<title>thalweg</title>
<style>${style}</style>
<body${live ? ' data-live' : ''}>
<main><noscript>This report needs JavaScript. It uses no network.</noscript></main>
<script type="application/json" id="data">${toJson(page).replaceAll('<', '\\u003c')}</script>
<script>${script}</script>
</html>
`;
}
