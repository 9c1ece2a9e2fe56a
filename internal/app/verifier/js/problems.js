// The two ways in which a check can end badly.

/** A reason why evidence is not authentic. Its code is one of those that `verify --json` gives. */
export class Problem extends Error {
  /**
   * @param {string} code
   * @param {string} file
   * @param {string} message
   */
  constructor(code, file, message) {
    super(message);
    this.code = code;
    this.file = file;
  }
}

/** @typedef {'unsigned' | 'unknown-key' | 'keyless' | 'newer' | 'not-zip' | 'browser'} Obstacle */

/** A reason why this page cannot tell whether evidence is authentic. */
export class CannotCheck extends Error {
  /**
   * @param {Obstacle} obstacle
   * @param {string} [detail]
   */
  constructor(obstacle, detail = '') {
    super(detail);
    this.obstacle = obstacle;
  }
}

/** @type {(cause: string) => Problem} */
export const refusedZip = (cause) => new Problem('zip', '', `the zip is refused: ${cause}`);

export const damagedZip = () => refusedZip('it is damaged or cut short; get a new copy');
