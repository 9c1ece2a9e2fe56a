// What the program wrote into the page.

/**
 * @typedef {object} Settings
 * @property {{der: string, fingerprint: string}[]} keys The trusted public keys.
 * @property {Record<string, Record<string, import('./decode.js').Shape>>} structs The fields of reports and summaries.
 * @property {string} codePage437 The character for each byte of a zip's name that is not UTF-8.
 * @property {string} frameScript The text of frame.js.
 * @property {Record<'report' | 'summary' | 'rules', number>} newest The newest versions that this release knows.
 * @property {Record<'zipBytes' | 'zipEntries' | 'zipListBytes' | 'zipNameBytes' | 'zipExpansion' | 'zipSmallBytes' | 'fileBytes' | 'bundleBytes' | 'suiteProofs', number>} limits
 */

/** @type {(id: string) => HTMLElement} */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Settings} */
export const settings = JSON.parse(byId('settings').textContent);

export const limits = settings.limits;
