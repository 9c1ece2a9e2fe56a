// Takes the zip that the reader picks or drops, and shows what came of checking it.
import {checkZip} from './check.js';
import {CannotCheck, Problem} from './problems.js';
import {byId} from './settings.js';
import {closeViewer, openViewer} from './viewer.js';
import {authenticStatus, cannotCheckStatus, notAuthenticStatus, visibleText} from './words.js';

/** @import {Findings} from './check.js' */
/** @typedef {{status: import('./words.js').Status, details?: HTMLElement[], authentic?: Findings}} Outcome */

/** @type {(tag: string, text: string, className?: string) => HTMLElement} */
const element = (tag, text, className = '') => Object.assign(document.createElement(tag), {textContent: visibleText(text), className});

/**
 * Lists the first items under a heading, and returns nothing if there are none.
 * @template T
 * @param {string} heading
 * @param {T[]} items
 * @param {(item: T) => HTMLElement} row
 */
function listOf(heading, items, row) {
  const most = 50, list = element('ul', '');
  list.append(...items.slice(0, most).map(row));
  if (items.length > most) list.append(element('li', `and ${items.length - most} more`));
  return items.length > 0 ? [element('h2', heading), list] : [];
}

/** @type {(name: string, problems: Problem[]) => Outcome} */
function refusal(name, problems) {
  const details = listOf('What is wrong', problems, ({code, file, message}) => {
    const row = element('li', message);
    Object.assign(row.dataset, {code, file});
    return row;
  });
  return {status: notAuthenticStatus(name, problems), details};
}

/** @type {(files: File[]) => Promise<Outcome>} */
async function outcomeFor(files) {
  const {name} = files[0];
  try {
    if (files.length > 1) throw new CannotCheck('not-zip');
    const found = await checkZip(files[0]);
    if (found.problems.length > 0) return refusal(name, found.problems);
    if (found.obstacle) throw found.obstacle;
    const signers = [...found.signers].map((signer) => element('p', `Signed with the key ${signer}`, 'quiet'));
    const unsigned = listOf('Not signed', found.unsigned(), (file) => element('li', file, 'unsigned'));
    return {status: authenticStatus(name, found), details: [...signers, ...unsigned], authentic: found};
  } catch (error) {
    if (error instanceof Problem) return refusal(name, [error]);
    const cause = error instanceof CannotCheck ? error : new CannotCheck('browser', error instanceof Error ? error.message : String(error));
    return {status: cannotCheckStatus(name, cause)};
  }
}

/** @param {Outcome} outcome */
function render({status: {kind, headline, sentences, command}, details = []}) {
  const parts = [element('strong', headline, 'headline'), ...sentences.map((sentence) => element('p', sentence))];
  if (command) parts.push(element('code', command, 'command'));
  byId('findings').replaceChildren(...details);
  byId('status').className = `box ${kind}`;
  byId('status').replaceChildren(...parts.flatMap((part) => [part, ' ']));
}

const picker = /** @type {HTMLInputElement} */ (byId('zip'));

/**
 * Leaves only a name in the picker. With the file itself there, the browser would
 * ignore a second choice of it, though the file may have changed.
 * @param {string} name
 */
function showInPicker(name) {
  const placeholder = new DataTransfer();
  placeholder.items.add(new File([], name));
  picker.files = placeholder.files;
}

/** The number of the latest choice. A slow check must not put its result over that of a later one. */
let latestChoice = 0;

/** @param {File[]} files */
async function choose(files) {
  const choice = ++latestChoice;
  closeViewer();
  showInPicker(files[0].name);
  render({status: {kind: 'checking', headline: 'Checking…', sentences: [files[0].name]}});
  const outcome = await outcomeFor(files);
  if (choice !== latestChoice) return;
  render(outcome);
  if (outcome.authentic) await openViewer(outcome.authentic);
}

picker.onchange = () => picker.files?.length && choose([...picker.files]);

/** @type {(dragging: boolean) => void} */
const showDragging = (dragging) => void document.body.classList.toggle('dragging', dragging);
addEventListener('dragover', (event) => {
  event.preventDefault();
  showDragging(true);
});
for (const type of ['dragleave', 'pointermove']) addEventListener(type, () => showDragging(false));
addEventListener('drop', (event) => {
  event.preventDefault();
  showDragging(false);
  const [...files] = event.dataTransfer?.files ?? [], isFolder = event.dataTransfer?.items[0]?.webkitGetAsEntry()?.isDirectory;
  // A folder cannot be read as a file, so an empty one stands in for it.
  if (files.length > 0) choose(isFolder ? [new File([], 'folder')] : files);
  byId('status').scrollIntoView({block: 'nearest'});
});
