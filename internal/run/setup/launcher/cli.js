// Stands in for Playwright's cli.js, to start the driver sooner: it loads only
// the driver's part of the bundles, from V8's code cache.
'use strict';

const command = process.argv[2];
if (command === 'run-driver') {
  // A signal to the process group is for browserproof, which still needs the
  // driver to leave evidence. The driver ends when its standard input closes.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
  // Settings meant for the user's own Playwright must not reach ours. PWDEBUG
  // opens an inspector and lifts every timeout, and DEBUG_FILE would be given the
  // passwords that steps type. Playwright also reads them under npm's prefixes.
  const setting = /^(npm_(package_)?config_)?(PW(?!D$)|PLAYWRIGHT_|SELENIUM_|DEBUG)/i;
  for (const name of Object.keys(process.env)) {
    if (setting.test(name)) delete process.env[name];
  }
}

const fs = require('node:fs');
const { createRequire } = require('node:module');
const path = require('node:path');
const vm = require('node:vm');

const playwright = path.join(__dirname, '..', 'playwright');
const codeCache = path.join(__dirname, '..', 'code-cache');

/** @type {{script: import('node:vm').Script, cacheFile: string}[]} */
const uncached = [];

/**
 * Runs one of Playwright's bundles as a CommonJS module.
 * @param {string} name
 * @param {(source: Buffer) => Buffer[]} select the parts of the bundle to run
 * @param {Record<string, unknown>} loaded modules that the bundle gets in place of its own
 * @returns {any} the bundle's exports
 */
function load(name, select, loaded) {
  const filename = path.join(playwright, 'lib', `${name}.js`);
  const cacheFile = path.join(codeCache, `${name}-${process.version}-${process.arch}`);
  const cachedData = command === 'run-driver' ? readCache(cacheFile) : undefined;
  const head = Buffer.from('(function (exports, require, module, __filename, __dirname) {');
  // Outside comments the bundles are ASCII, and V8 takes Latin-1 without decoding it.
  const source = Buffer.concat([head, ...select(fs.readFileSync(filename)), Buffer.from('\n})')]).toString('latin1');
  const script = new vm.Script(source, { filename, cachedData });
  if (!cachedData || script.cachedDataRejected) uncached.push({ script, cacheFile });

  const ownRequire = createRequire(filename);
  const bundleRequire = Object.assign((/** @type {string} */ id) => loaded[id] ?? ownRequire(id), ownRequire);
  const bundle = { exports: {} };
  script.runInThisContext()(bundle.exports, bundleRequire, bundle, filename, path.dirname(filename));
  return bundle.exports;
}

/**
 * @param {string} file
 * @returns {Buffer | undefined}
 */
function readCache(file) {
  try {
    return fs.readFileSync(file);
  } catch {
    return undefined;
  }
}

/**
 * Saves what V8 has compiled, which by the end of the process includes the
 * functions that ran. Another driver may be reading, hence the rename.
 * @returns {void}
 */
function saveCaches() {
  for (const { script, cacheFile } of uncached) {
    const partial = `${cacheFile}.${process.pid}`;
    try {
      fs.mkdirSync(codeCache, { recursive: true });
      fs.writeFileSync(partial, script.createCachedData());
      fs.renameSync(partial, cacheFile);
    } catch {
      // A read-only folder only makes the next start slower.
    }
  }
}

/**
 * Leaves out the start-up of Playwright's command line and its tools.
 * @param {Buffer} source
 * @returns {Buffer[]}
 */
function onlyDriver(source) {
  const ending = '\ninit_driver(); module.exports = { runDriver, Chromium, WebSocketTransport, RecentLogsCollector, ' +
    'BidiBrowser, BidiContext: BidiBrowserContext2, BidiKeyboard: RawKeyboardImpl2, BidiMouse: RawMouseImpl2, Mouse };';
  return [source.subarray(0, source.lastIndexOf('\ninit_coreBundle();')), Buffer.from(ending)];
}

/**
 * Leaves out zod and the MCP library, half of the bundle, which only
 * Playwright's tools use. The pinned digest guarantees both markers.
 * @param {Buffer} source
 * @returns {Buffer[]}
 */
function withoutMcp(source) {
  const start = source.indexOf('\n// node_modules/zod/index.js');
  const end = source.lastIndexOf('\n// packages/playwright-core/src/utilsBundle.ts');
  return [source.subarray(0, start), source.subarray(end)];
}

/** @returns {() => void} the function that serves playwright-go on standard input and output */
function loadDriver() {
  process.on('exit', saveCaches);
  const utils = load('utilsBundle', withoutMcp, {});
  const core = load('coreBundle', onlyDriver, { './utilsBundle': utils });
  require('./bidi.js')(core);
  return core.runDriver;
}

if (command === '--version') {
  console.log(`Version ${require(path.join(playwright, 'package.json')).version}`);
} else if (command === 'run-driver') {
  loadDriver()();
} else if (command === 'make-code-cache') {
  loadDriver();
} else {
  require(path.join(playwright, 'cli.js'));
}
