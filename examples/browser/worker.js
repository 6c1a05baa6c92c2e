import { frames } from './search.js';

const search = frames();
addEventListener('message', () => postMessage(search.next().value));
