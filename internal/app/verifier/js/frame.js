// Runs in the sandboxed frame, before the signed page. That page has no address
// there, so its links and pictures go through the verifier, in viewer.js.
const {path = '', fragment = '', from = ''} = document.currentScript?.dataset ?? {};

/**
 * Finds the file of the evidence that an address names. Its path is empty if the address leads outside.
 * @param {string} address
 */
function resolve(address) {
  const root = 'file:///evidence/';
  try {
    const url = new URL(address, root + path);
    return {path: url.href.startsWith(root) ? decodeURIComponent(url.pathname.slice('/evidence/'.length)) : '', fragment: url.hash};
  } catch {
    return {path: '', fragment: ''};
  }
}

/** @type {(fragment: string) => void} */
const jumpTo = (fragment) => location.replace(`about:srcdoc${fragment || '#'}`);

addEventListener('click', (event) => {
  const address = /** @type {Element} */ (event.target).closest?.('a[href]')?.getAttribute('href');
  if (typeof address !== 'string' || event.defaultPrevented) return;
  event.preventDefault();
  const target = resolve(address);
  if (target.path === path) jumpTo(target.fragment);
  else parent.postMessage({wants: 'link', address, ...target}, '*');
});

/** @type {Map<string, HTMLImageElement[]>} The images that wait for each picture. */
const waiting = new Map();

// An index may have a thousand pictures, so each is asked for only when it comes into view.
const inView = new IntersectionObserver((changes) => {
  for (const {target} of changes.filter((change) => change.isIntersecting)) {
    const image = /** @type {HTMLImageElement} */ (target), wanted = image.dataset.signedFile ?? '';
    inView.unobserve(image);
    waiting.set(wanted, [...waiting.get(wanted) ?? [], image]);
    parent.postMessage({wants: 'picture', path: wanted}, '*');
  }
}, {root: document, rootMargin: '100%'});

// This runs as the page is parsed, and takes each address away before the browser tries it.
new MutationObserver(() => {
  for (const image of /** @type {NodeListOf<HTMLImageElement>} */ (document.querySelectorAll('img[src]:not([src^="data:"], [src^="blob:"])'))) {
    image.dataset.signedFile = resolve(image.getAttribute('src') ?? '').path;
    image.removeAttribute('src');
    inView.observe(image);
  }
}).observe(document, {childList: true, subtree: true});

addEventListener('message', ({source, data}) => {
  if (source !== parent || !(data?.picture instanceof Blob)) return;
  for (const image of waiting.get(data.path) ?? []) image.src = URL.createObjectURL(data.picture);
  waiting.delete(data.path);
});

// A zip may be dragged over the report. The verifier then lets the pointer through the frame, and takes the drop itself.
addEventListener('dragenter', (event) => event.dataTransfer?.types.includes('Files') && parent.postMessage({wants: 'drop'}, '*'));

addEventListener('load', () => {
  if (fragment) return jumpTo(fragment);
  // Whoever comes back to the index goes on from the link that they followed.
  if (from && path === 'index.html') [...document.links].find((link) => resolve(link.getAttribute('href') ?? '').path === from)?.focus();
});
