// Shows the signed files of authentic evidence in a sandboxed frame. The frame has
// no origin and can load nothing, so it asks this page for each link and picture.
import {textOf} from './bytes.js';
import {HTML_FILE} from './report.js';
import {byId, settings} from './settings.js';
import {INDEX_FILE} from './suite.js';
import {visibleText} from './words.js';

/** @import {Bytes} from './bytes.js' */
/** @import {Findings} from './check.js' */

/**
 * @typedef {object} Viewer
 * @property {Findings} found
 * @property {string} id It tells this zip's entries in the browser's history from those of earlier ones.
 * @property {string} home The file that is shown first.
 * @property {string} path The file that is shown now.
 * @property {HTMLIFrameElement | null} frame
 */

/** @type {Viewer | null} */
let viewer = null;

/** @type {(text: string) => string} */
const escapeHTML = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** @type {(text: string) => void} */
const note = (text) => void (byId('note').textContent = visibleText(text));

/** @type {(found: Findings, path: string) => Promise<Bytes>} A file is hashed again each time, so only signed bytes are ever shown. */
const signedBytes = (found, path) => found.folder.readSigned(path, found.signed.get(path));

/**
 * Returns the HTML that shows a file.
 * @param {string} path
 * @param {Bytes} content
 */
function documentFor(path, content) {
  // An index allows only pictures from the files beside it. Here they arrive as blobs.
  if (path.endsWith('.html')) return textOf(content).replace(/(<meta http-equiv="Content-Security-Policy" content="[^"]*?img-src)/, '$1 blob:');
  const name = escapeHTML(path.slice(path.lastIndexOf('/') + 1));
  const body = path.endsWith('.png') ? `<img src="${name}" alt="${name}">` : `<pre style="white-space: pre-wrap; overflow-wrap: anywhere">\n${escapeHTML(textOf(content))}</pre>`;
  return `<html lang="en"><meta name="color-scheme" content="light dark"><title>${name}</title>${body}`;
}

/**
 * @param {Viewer} current
 * @param {string} path
 * @param {string} [fragment]
 */
async function show(current, path, fragment = '') {
  const content = await signedBytes(current.found, path);
  if (viewer !== current) return;
  const from = current.path, frame = document.createElement('iframe');
  frame.title = `Signed file ${path}`;
  frame.sandbox.add('allow-scripts');
  // The script stands first, because a report's own policy forbids any that comes after it.
  const data = Object.entries({path, fragment, from}).map(([key, value]) => `data-${key}="${escapeHTML(value)}"`).join(' ');
  frame.srcdoc = `<!doctype html><script ${data}>{${settings.frameScript}}<\/script>${documentFor(path, content)}`;
  current.frame?.remove();
  Object.assign(current, {frame, path});
  byId('shown').textContent = `Signed file: ${visibleText(path)}`;
  byId('home').hidden = path === current.home;
  byId('viewer').hidden = false;
  byId('viewer').append(frame);
  note('');
  if (!from) return;
  byId('viewer').scrollIntoView();
  frame.focus({preventScroll: true});
}

/** @param {unknown} error */
function cannotShow(error) {
  byId('viewer').hidden = !viewer;
  note(`That cannot be shown: ${error instanceof Error ? error.message : error}`);
}

/**
 * Shows another file, so that the browser's Back button returns from it.
 * @param {Viewer} current
 * @param {string} path
 * @param {string} [fragment]
 */
async function follow(current, path, fragment) {
  await show(current, path, fragment);
  history.pushState({id: current.id, path, fragment}, '');
}

/**
 * Answers a message from frame.js.
 * @param {Viewer} current
 * @param {{wants: string, path: string, fragment: string, address: string}} request
 */
async function answer(current, {wants, path, fragment, address}) {
  const {found, frame} = current;
  if (wants === 'drop') {
    document.body.classList.add('dragging');
  } else if (!found.signed.has(path)) {
    if (wants === 'link') note(`That link leads out of the signed files, so it is not opened here: ${String(address).slice(0, 300)}`);
  } else if (wants === 'link') {
    await follow(current, path, String(fragment));
  } else {
    const picture = new Blob([await signedBytes(found, path)], {type: 'image/png'});
    frame?.contentWindow?.postMessage({path, picture}, '*');
  }
}

export function closeViewer() {
  viewer?.frame?.remove();
  viewer = null;
  byId('viewer').hidden = true;
}

/** @param {Findings} found */
export async function openViewer(found) {
  viewer = {found, id: String(Math.random()), home: found.summary ? INDEX_FILE : HTML_FILE, path: '', frame: null};
  byId('home').textContent = found.summary ? 'Back to the index' : 'Back to the report';
  await show(viewer, viewer.home).catch(cannotShow);
}

addEventListener('message', ({source, data}) => {
  if (viewer && source && source === viewer.frame?.contentWindow) answer(viewer, data).catch(cannotShow);
});
addEventListener('popstate', ({state}) => {
  if (!viewer) return;
  const {path, fragment} = state?.id === viewer.id ? state : {path: viewer.home, fragment: ''};
  if (path !== viewer.path) show(viewer, path, fragment).catch(cannotShow);
});
byId('home').onclick = () => viewer && follow(viewer, viewer.home).catch(cannotShow);
