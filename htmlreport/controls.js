// Turns the report's replay into a player, and each comparison into a slider.
// Without this script, and in print, their pictures stand side by side.
'use strict';

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/**
 * Shows a picture that the page holds elsewhere, with the outlines that belong to one entry.
 * @param {HTMLElement} stage
 * @param {HTMLElement | undefined} scene The entry's link to the picture, if it has one.
 */
function project(stage, scene) {
  const [canvas] = all(stage, '.canvas'), [label] = all(canvas, 'label');
  const {source, caption = '', outlines = ''} = scene?.dataset ?? {};
  const original = /** @type {HTMLImageElement | null} */ (source ? document.querySelector(`#${source} img`) : null);
  all(stage, '.title')[0].textContent = caption;
  label.replaceChildren();
  canvas.replaceChildren(label);
  if (!original) return;
  const picture = /** @type {HTMLImageElement} */ (original.cloneNode());
  picture.alt = `Screenshot: ${caption}`;
  stage.style.setProperty('--pixels', `${picture.getAttribute('width')}px`);
  label.append(picture);
  for (const id of outlines.split(' ').filter(Boolean)) {
    const outline = /** @type {HTMLElement} */ (all(document, `#${id}`)[0].cloneNode());
    outline.removeAttribute('id');
    canvas.append(outline);
  }
}

/**
 * Scrolls a list, and not the page, until it shows one of its rows.
 * @param {HTMLElement} list
 * @param {HTMLElement} row
 */
function reveal(list, row) {
  const outer = list.getBoundingClientRect(), inner = row.getBoundingClientRect();
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - outer.bottom));
}

/**
 * Puts a row's content into a button, which the Tab key reaches only while the row is current.
 * @param {HTMLElement} row
 */
function buttonFor(row) {
  const button = document.createElement('button'), [content] = all(row, '.event');
  button.append(content);
  row.prepend(button);
  return button;
}

/** @param {HTMLElement} replay */
function play(replay) {
  const [list] = all(replay, '.events'), rows = all(list, 'li'), buttons = rows.map(buttonFor);
  const [previous, next] = all(replay, '.controls button'), [position] = all(replay, '.position');
  let at = 0;
  /** @param {number} index */
  const show = (index) => {
    at = Math.max(0, Math.min(rows.length - 1, index));
    buttons.forEach((button, i) => {
      button.ariaCurrent = i === at ? 'step' : null;
      button.tabIndex = i === at ? 0 : -1;
    });
    for (const part of ['result', 'start']) project(all(replay, `.stage.${part}`)[0], all(rows[at], `a.${part}`)[0]);
    previous.ariaDisabled = String(at === 0);
    next.ariaDisabled = String(at === rows.length - 1);
    position.textContent = `${at + 1} of ${rows.length}. ${all(rows[at], '.kind')[0].textContent}: ${all(rows[at], '.words')[0].textContent}`;
    reveal(list, rows[at]);
  };
  previous.onclick = () => show(at - 1);
  next.onclick = () => show(at + 1);
  buttons.forEach((button, i) => button.onclick = (event) => {
    show(i);
    // On a phone the list is under the picture, which a tap may leave out of sight.
    if (event.detail > 0) all(replay, '.stage.result')[0].scrollIntoView({block: 'nearest'});
  });
  replay.onkeydown = (event) => {
    const inList = list.contains(document.activeElement);
    /** @type {Record<string, number | undefined>} */
    const targets = {ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: rows.length, ...inList && {ArrowUp: at - 1, ArrowDown: at + 1}};
    const target = targets[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey || replay.querySelector(':popover-open')) return;
    event.preventDefault();
    show(target);
    if (inList) buttons[at].focus({preventScroll: true});
  };
  replay.tabIndex = -1;
  replay.classList.add('live');
  show(rows.findIndex((row) => 'opens' in row.dataset));
}

/** @param {HTMLElement} comparison */
function slide(comparison) {
  const input = /** @type {HTMLInputElement} */ (all(comparison, '.slider input')[0]), [sides] = all(comparison, '.sides');
  const update = () => {
    comparison.style.setProperty('--split', `${input.value}%`);
    input.ariaValueText = `${input.value}% baseline`;
  };
  input.oninput = update;
  sides.ondragstart = (event) => event.preventDefault();
  sides.onpointerdown = sides.onpointermove = (event) => {
    if (event.buttons !== 1) return;
    const box = sides.getBoundingClientRect();
    input.valueAsNumber = 100 * (event.clientX - box.left) / box.width;
    update();
  };
  comparison.classList.add('live');
  update();
}

all(document, '.replay:has(.stage)').forEach(play);
all(document, '.comparison:has(.slider)').forEach(slide);
// A suite keeps each proof in proofs/NAME. A report that is anywhere else has been copied out, and has no index to go back to.
document.body.classList.toggle('in-suite', /\/proofs\/[\w-]+\/(report(\.html)?)?$/.test(location.pathname));
