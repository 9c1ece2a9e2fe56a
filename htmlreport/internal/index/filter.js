// Searches and filters the index. Without this script the controls stay hidden, and every spec is listed.
'use strict';

/** @type {(root: ParentNode, selector: string) => HTMLElement[]} */
const all = (root, selector) => /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);

/** @type {(selector: string) => string} A control that the page does not have chooses nothing. */
const valueOf = (selector) => /** @type {HTMLInputElement | null} */ (document.querySelector(selector))?.value ?? '';

/** @type {(text: string) => string} A search ignores letter case and accents. */
const folded = (text) => text.normalize('NFD').replace(/\p{Mn}/gu, '').toLowerCase();

/** @type {(element: HTMLElement, shown: boolean) => void} */
const show = (element, shown) => void element.toggleAttribute('hidden', !shown);

/** The text of each cause, by the address of the links to it. A spec is also found by its cause. */
const causes = new Map(all(document, '#causes .card').map((card) => [`#${card.id}`, all(card, '.reason')[0].textContent]));

const stories = all(document, '.story').map((section) => ({
  section,
  rows: all(section, '.card').map((card) => ({
    card,
    statuses: (card.dataset.status ?? '').split(' '),
    tags: all(card, '.tag').map((tag) => tag.textContent),
    text: folded([section.dataset.story, card.textContent, causes.get(card.querySelector('.cause')?.getAttribute('href') ?? '')].join(' ')),
  })),
}));

const [filters] = all(document, '#filters');

function applyFilters() {
  const words = folded(valueOf('#search')).split(/\s+/).filter(Boolean);
  const story = valueOf('#story'), tag = valueOf('#tag'), status = valueOf('[name=status]:checked');
  /** @type {Set<string | null | undefined>} */
  const causesInView = new Set();
  let shown = 0, total = 0;
  for (const {section, rows} of stories) {
    const before = shown;
    for (const row of rows) {
      const fits = (!story || story === section.id) && (!tag || row.tags.includes(tag)) &&
        (!status || row.statuses.includes(status)) && words.every((word) => row.text.includes(word));
      show(row.card, fits);
      if (fits) causesInView.add(row.card.querySelector('.cause')?.getAttribute('href'));
      shown += Number(fits);
    }
    total += rows.length;
    show(section, shown > before);
  }
  for (const card of all(document, '#causes .card')) show(card, causesInView.has(`#${card.id}`));
  for (const section of all(document, '#causes')) show(section, section.querySelector('.card:not([hidden])') !== null);
  // This line is printed too, so that a part of the suite cannot pass for the whole on paper.
  all(document, '#shown')[0].textContent = shown === total ? '' : `Filtered: ${shown} of ${total} shown.`;
}

show(filters, true);
filters.addEventListener('input', applyFilters);
// A browser restores the controls for a reader who comes back, and fires no event on them.
addEventListener('pageshow', () => setTimeout(applyFilters));
