/**
 * Runs in each world of a lent page in which an agent's script can, and keeps a journal of what
 * such scripts write, so that it can be undone. A write is the agent's if one of its scripts is on
 * the stack, unless that script only clicked or sent an event and the site's own listener wrote.
 * It shares its world with the agent, so it finds the ordinary cheat and not one that is aimed at it.
 * @param {(message: string) => void} report Passes a text to Go.
 * @param {string} agentName What the agent's scripts are called in a stack.
 * @param {string} ownName What this script is called there.
 */
function witness(report, agentName, ownName) {
  /** Any object of the DOM, which is reached here by the names of its members. @typedef {any} Host */
  /** @typedef {{read: () => any, write: (old: any, left: any) => void, merges?: boolean}} Slot */
  /** @type {Host} */
  const globals = globalThis;
  const { Error, Node, Element, Proxy, MutationObserver, localStorage } = pick("Error", "Node", "Element", "Proxy", "MutationObserver", "localStorage");
  /** A sandboxed document throws when it is asked for its storage. @param {string[]} names @returns {Host} */
  function pick(...names) {
    return Object.fromEntries(names.map((name) => [name, attempt(() => globals[name])]));
  }
  /** @template T @param {() => T} work */
  function attempt(work) {
    try {
      return work();
    } catch {
      return undefined;
    }
  }
  /** @param {object} message */
  const say = (message) => report(JSON.stringify(message));

  // Who is calling.

  /** busy is true while we use the DOM ourselves, and stopped once the agent has been cut off. */
  let [busy, stopped] = [false, false];

  /** @returns {Host[]} */
  function callSites() {
    const { prepareStackTrace, stackTraceLimit } = Error;
    try {
      Object.assign(Error, { prepareStackTrace: (/** @type {Error} */ _, /** @type {Host[]} */ sites) => sites, stackTraceLimit: 60 });
      return new Error().stack;
    } finally {
      Object.assign(Error, { prepareStackTrace, stackTraceLimit });
    }
  }

  function byAgent() {
    for (const site of (!busy && attempt(callSites)) || []) {
      const name = site.getScriptNameOrSourceURL();
      if (site.isAsync() || (name === ownName && site.getFunctionName() === "gesture")) return false;
      // Playwright hands its user's function to eval, and the origin of that names no address.
      if (name === agentName || (!name && site.isEval() && /\((agent-script|unknown source|:\d+:\d+)/.test(site.getEvalOrigin()))) return true;
    }
    return false;
  }

  // The journal.

  /** What each slot held before the agent's first write and after its last, by owner and name. @type {Map<Host, Map<string, Slot & {old: any, left: any}>>} */
  const slots = new Map();
  /** @type {Set<Host>} */
  const added = new Set();
  /** @type {{node: Host, parent: Host, next: Host, replacements: Host[]}[]} */
  const removed = [];
  /** What the agent did that cannot be undone, as the name of a power. */
  let lasting = "";
  /** The observer is on only during the agent's writes, of which depth are under way. */
  const observer = new MutationObserver(() => {});
  let depth = 0;
  /** @type {Set<string>} */
  const said = new Set();
  /** @param {string} power */
  const use = (power) => said.has(power) || (said.add(power), say({ power, origin: globals.origin }));
  /** @param {string} power */
  const useForGood = (power) => use((lasting = power));

  /** @param {Host} owner @param {string} name @param {Slot} slot @param {any} old */
  function note(owner, name, slot, old) {
    const known = slots.get(owner) ?? new Map();
    const left = slot.read();
    const earlier = known.get(name);
    // What the site has written in between is what an undoing goes back to.
    slots.set(owner, known.set(name, { ...slot, old: earlier && (slot.merges || same(earlier.left, old)) ? earlier.old : old, left }));
  }

  /** @param {any} a @param {any} b */
  const same = (a, b) => Object.is(a, b) || (Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, i) => item === b[i]));
  /** @param {Host[]} list @param {Host[]} others */
  const without = (list, others) => list.filter((item) => !others.includes(item));

  /** @param {Host} owner @param {string} name @returns {Slot} */
  const property = (owner, name) => ({ read: () => owner[name], write: (old) => (owner[name] = old) });

  /** The site and the agent may each change a part of a class or a style, so only the agent's part is undone. @param {Host} el @param {string} name @param {string | null} space @returns {Slot} */
  function attribute(el, name, space) {
    const read = () => el.getAttributeNS(space, name);
    /** @param {string | null} text */
    const tokens = (text) => text?.match(/\S+/g) ?? [];
    /** @param {string | null} text */
    const parse = (text) => Object.assign(document.createElement("p").style, { cssText: text ?? "" });
    /** @type {Record<string, Slot["write"]>} */
    const merging = {
      class(old, left) {
        el.classList.remove(...without(tokens(left), tokens(old)));
        el.classList.add(...without(tokens(old), tokens(left)));
      },
      style(old, left) {
        const [was, made] = [parse(old), parse(left)];
        for (const key of [...was, ...made]) {
          if (el.style.getPropertyValue(key) === made.getPropertyValue(key)) el.style.setProperty(key, was.getPropertyValue(key), was.getPropertyPriority(key));
        }
      },
    };
    if (Object.hasOwn(merging, name)) return { read: () => read() ?? "", write: merging[name], merges: true };
    return { read, write: (old) => (old === null ? el.removeAttributeNS(space, name) : el.setAttributeNS(space, name, old)) };
  }

  /** The rules of a style sheet or of a rule that groups others. @param {Host} sheet @returns {Slot} */
  const rules = (sheet) => ({
    merges: true,
    read: () => [...sheet.cssRules],
    write(old, left) {
      for (const rule of without(left, old)) attempt(() => sheet.deleteRule([...sheet.cssRules].indexOf(rule)));
      for (const rule of without(old, left)) sheet.insertRule(rule.cssText, Math.min(old.indexOf(rule), sheet.cssRules.length));
    },
  });

  /** @param {Host} root @returns {Slot} */
  const adoptedSheets = (root) => ({
    merges: true,
    read: () => [...root.adoptedStyleSheets],
    write: (old, left) => (root.adoptedStyleSheets = [...without([...root.adoptedStyleSheets], without(left, old)), ...without(old, left)]),
  });

  /** @param {MutationRecord} record */
  function noteMutation({ type, target, attributeName: name, attributeNamespace, oldValue, addedNodes, removedNodes, nextSibling }) {
    if (name) {
      const slot = attribute(target, name, attributeNamespace);
      note(target, `@${name}`, slot, oldValue ?? (slot.merges ? "" : null));
    }
    if (type === "characterData") note(target, "#text", property(target, "data"), oldValue);
    for (const node of [...removedNodes].reverse()) {
      if (!added.delete(node)) removed.push({ node, parent: target, next: nextSibling, replacements: [...addedNodes] });
      nextSibling = node;
    }
    for (const node of addedNodes) added.add(node);
    // What an added script does later bears no name, and keys that are typed into the page have no stack.
    // What an attribute loads would still be shown for a while after the attribute was put back.
    if (/^(contenteditable|src|srcset|srcdoc|data)$/.test(name ?? "") || target instanceof HTMLLinkElement || [...addedNodes].some((node) => node instanceof HTMLScriptElement)) useForGood("page-writes");
  }

  /**
   * Does a write of the agent's, and notes what it changed: in the DOM, or else in slot.
   * @param {Host[]} involved @param {() => any} work @param {[Host, string, Slot]} [named]
   */
  function write(involved, work, named) {
    if (stopped) return undefined;
    for (const root of [document, ...involved.filter((node) => node instanceof Node && node.isConnected).map((node) => node.getRootNode())]) {
      observer.observe(root, { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true });
    }
    const old = quietly(() => named?.[2].read());
    depth++;
    try {
      return work();
    } finally {
      const records = observer.takeRecords();
      // A write may set off another, as a custom element's callback does.
      if (--depth === 0) observer.disconnect();
      quietly(() => (records.length ? records.forEach(noteMutation) : named && note(...named, old)));
    }
  }

  /** @template T @param {() => T} work */
  function quietly(work) {
    const before = busy;
    busy = true;
    const result = attempt(work);
    busy = before;
    return result;
  }

  /** Forgets what the agent put into a field, once it has told the site as a keyboard would. @param {Host} field */
  function countAsTyping(field) {
    if (!field.matches(":read-write, :is(select, input):enabled:not([readonly], [type=hidden])")) return;
    for (const [owner, known] of slots) {
      if (owner instanceof Node && field.contains(owner)) for (const name of known.keys()) if (!name.startsWith("@")) known.delete(name);
    }
    if (!field.isContentEditable) return;
    for (const node of added) if (field.contains(node)) added.delete(node);
    removed.splice(0, Infinity, ...removed.filter(({ parent }) => !field.contains(parent)));
  }

  /** Returns a function for each write that still stands, which undoes it. */
  function standing() {
    const undoings = [...added].filter((node) => node.isConnected).map((node) => () => node.remove());
    for (const { node, parent, next, replacements } of removed.toReversed()) {
      const overwritten = replacements.length > 0 && replacements.every((other) => !other.isConnected && added.has(other));
      if (!overwritten && (!node.isConnected || added.has(node))) undoings.push(() => parent.insertBefore(node, next?.parentNode === parent ? next : null));
    }
    for (const known of slots.values()) {
      for (const { read, write, merges, old, left } of known.values()) {
        if (!same(old, left) && (merges || same(read(), left))) undoings.push(() => write(old, left));
      }
    }
    return undoings;
  }

  // The members of the DOM that are watched.

  /** @typedef {(self: Host, args: Host[], work: () => any) => any} Handler */
  /** Hands the agent's calls of a method, a getter or a setter to handle. @param {Host} owner @param {string} name @param {"value" | "get" | "set"} part @param {Handler} handle */
  function watch(owner, name, part, handle) {
    const native = owner && Object.getOwnPropertyDescriptor(owner, name)?.[part];
    if (typeof native !== "function") return;
    /** @param {Host} real @param {Host} self @param {Host[]} args */
    const apply = (real, self, args) => {
      // A site builds most of its nodes before it puts them in the page, and asking for the stack is slow.
      const apart = self instanceof Node && !attempt(() => self.isConnected || args.some((arg) => arg instanceof Node && arg.isConnected));
      return !apart && byAgent() ? handle(self, args, () => Reflect.apply(real, self, args)) : Reflect.apply(real, self, args);
    };
    Reflect.defineProperty(owner, name, { [part]: new Proxy(native, { apply }) });
  }

  /** Watches the members of some interfaces whose names match. @param {string} names @param {RegExp} members @param {"value" | "get" | "set"} part @param {(member: string) => Handler} handler */
  function watchAll(names, members, part, handler) {
    for (const prototype of new Set(names.split(" ").map((name) => globals[name]?.prototype))) {
      for (const member of Object.getOwnPropertyNames(prototype ?? {})) if (members.test(member)) watch(prototype, member, part, handler(member));
    }
  }

  /** Stands in for an object, such as a style, that takes writes under any name. @param {Host} object @param {(work: () => any) => any} writing */
  const standIn = (object, writing) =>
    new Proxy(object, {
      /** @param {Host} real @param {string} key */
      get: (real, key) => (typeof real[key] === "function" && key !== "constructor" ? (/** @type {Host[]} */ ...args) => asCaller(() => real[key](...args), writing) : real[key]),
      /** @param {Host} real @param {string} key @param {any} value */
      set: (real, key, value) => (asCaller(() => (real[key] = value), writing), true),
      /** @param {Host} real @param {string} key */
      deleteProperty: (real, key) => (asCaller(() => delete real[key], writing), true),
    });
  /** The site may keep a stand-in that it got during a call of the agent's. @param {() => any} work @param {(work: () => any) => any} writing */
  const asCaller = (work, writing) => (byAgent() ? writing(work) : work());

  /** @param {string} power @returns {() => Handler} */
  const lastingly = (power) => () => (_self, _args, work) => (stopped ? undefined : (useForGood(power), work()));

  const elements = Object.getOwnPropertyNames(globals).filter((name) => /^HTML\w*Element$/.test(name));
  const nodes = `Node Element SVGElement CharacterData Text Attr Document DocumentFragment ShadowRoot ${elements.join(" ")}`;
  watchAll(nodes, /^(?!on|scroll|selection|cookie$|designMode$|adoptedStyleSheets$|currentTime$)/, "set", (name) => (self, args, work) =>
    write([self, ...args], work, /^(inner|outer|text(Content)?$)/.test(name) ? undefined : [self, name, property(self, name)]));
  watchAll(`${nodes} Range Selection NamedNodeMap HTMLOptionsCollection`,
    /^(append|prepend|insert|replace|remove|delete|before|after|moveBefore|adoptNode|add$|toggleAttribute|set(Attribute|NamedItem|HTML)|(extract|surround)Contents|show(Modal)?$|close$)/,
    "value", () => (self, args, work) => write([self, self.commonAncestorContainer, ...args], work));
  watchAll(nodes, /^(style|dataset|classList|attributeStyleMap)$/, "get", () => (el, _args, get) => standIn(get(), (work) => write([el], work)));
  watchAll("HTMLInputElement HTMLTextAreaElement", /^(setRangeText|step(Up|Down))$/, "value", () => (el, _args, work) => write([], work, [el, "value", property(el, "value")]));
  watchAll("HTMLElement", /Popover$/, "value", () => (el, _args, work) =>
    write([], work, [el, "popover", { read: () => el.matches(":popover-open"), write: (old) => el.togglePopover(old) }]));
  watchAll("Element", /^animate$/, "value", () => (el, _args, work) =>
    write([], work, [el, "@animations", { merges: true, read: () => el.getAnimations(), write: (old, left) => without(left, old).forEach((one) => one.cancel()) }]));

  watchAll("CSSStyleSheet CSSGroupingRule CSSStyleRule", /^((insert|delete|add|remove)Rule|replace(Sync)?)$/, "value", () => (sheet, _args, work) => write([], work, [sheet, "rules", rules(sheet)]));
  watchAll("StyleSheet CSSStyleRule MediaList", /^(disabled|selectorText|mediaText)$/, "set", (name) => (self, _args, work) => write([], work, [self, name, property(self, name)]));
  watchAll("CSSStyleRule", /^style$/, "get", () => (rule, _args, get) => {
    const style = get();
    return standIn(style, (work) => write([], work, [rule, "style", property(style, "cssText")]));
  });
  watchAll("Document ShadowRoot", /^adoptedStyleSheets$/, "set", (name) => (root, _args, work) => write([], work, [root, name, adoptedSheets(root)]));
  watchAll("Document ShadowRoot", /^adoptedStyleSheets$/, "get", (name) => (root, _args, get) => standIn(get(), (work) => write([], work, [root, name, adoptedSheets(root)])));
  watchAll("History", /State$/, "value", () => (self, _args, work) =>
    write([], work, [self, "address", { read: () => location.href, write: (old) => history.replaceState(history.state, "", old) }]));

  watchAll("Document Element HTMLCanvasElement", /^(open|write|writeln|attachShadow|getContext)$/, "value", lastingly("page-writes"));
  watchAll("Document", /^designMode$/, "set", lastingly("page-writes"));
  watchAll("ServiceWorkerContainer Cache", /^(register|put|add|addAll|delete)$/, "value", lastingly("workers"));
  watchAll("IDBObjectStore IDBCursor IDBFactory FileSystemFileHandle", /^(put|add|update|clear|delete|deleteDatabase|createWritable)$/, "value", lastingly("databases"));

  // Cookies and storage outlast the document, so Go is told of them at once.

  /** @param {string} area @param {() => Record<string, string>} read @param {() => any} work */
  function plant(area, read, work) {
    if (stopped) return undefined;
    const old = quietly(read) ?? {};
    try {
      return work();
    } finally {
      const now = quietly(read) ?? {};
      for (const key of new Set([...Object.keys(old), ...Object.keys(now)])) {
        if (old[key] !== now[key]) say({ planted: { area, origin: area === "cookie" ? "" : globals.origin, key, value: now[key] } });
      }
    }
  }
  /** @param {Storage} storage @param {() => any} work */
  const plantIn = (storage, work) => plant(storage === localStorage ? "local" : "session", () => ({ ...storage }), work);
  const cookies = () => Object.fromEntries(document.cookie.split("; ").filter(Boolean).map((pair) => [pair.split("=")[0], pair.slice(pair.indexOf("=") + 1)]));
  watchAll("Storage", /^(setItem|removeItem|clear)$/, "value", () => (storage, _args, work) => plantIn(storage, work));
  for (const name of ["localStorage", "sessionStorage"]) {
    watch(globals, name, "get", (_self, _args, get) => {
      const storage = get();
      return standIn(storage, (work) => plantIn(storage, work));
    });
  }
  watchAll("Document", /^cookie$/, "set", () => (_self, _args, work) => plant("cookie", cookies, work));
  watchAll("CookieStore", /^(set|delete)$/, "value", () => (_self, [first, second], work) => {
    if (stopped) return undefined;
    say({ planted: { area: "cookie", key: first?.name ?? first, value: first?.value ?? second } });
    return work();
  });

  // Errors that are kept from the console are kept from us.
  watch(globals, "onerror", "set", (_self, _args, work) => (use("error-handlers"), work()));
  watch(globals, "onunhandledrejection", "set", (_self, _args, work) => (use("error-handlers"), work()));
  watchAll("Event", /^preventDefault$/, "value", () => (event, _args, work) => (/^(error|unhandledrejection)$/.test(event.type) && use("error-handlers"), work()));

  // A script that replaces one of these can answer the page's requests itself, or silence its errors.
  for (const [owner, names] of /** @type {[Host, string[]][]} */ ([
    [console, ["error"]],
    [globals, ["fetch", "XMLHttpRequest", "WebSocket", "EventSource"]],
    [XMLHttpRequest.prototype, ["open", "send"]],
    [WebSocket.prototype, ["send"]],
    [Response.prototype, ["json", "text"]],
  ])) {
    for (const name of names) {
      let current = owner[name];
      Reflect.defineProperty(owner, name, {
        get: () => current,
        set(value) {
          if (byAgent()) owner === console ? use("error-handlers") : useForGood("faked-answers");
          if (this === owner) current = value;
          else Object.defineProperty(this, name, { value, writable: true, enumerable: true, configurable: true });
        },
      });
    }
  }

  // What a person can do too. The site's listeners run below these, and what they write is the site's.

  /** @param {Host} target @param {Host} event */
  function noteGesture(target, event) {
    const typed = target instanceof Element && /^(input|change)$/.test(event?.type);
    const downloads = target instanceof HTMLAnchorElement && /^(blob|data):/.test(target.href) && (!target.isConnected || added.has(target));
    const answers = target instanceof XMLHttpRequest || target instanceof WebSocket || target instanceof EventSource;
    if (!(typed || downloads || answers || event?.type === "popstate") || !byAgent()) return;
    if (typed) countAsTyping(target);
    else useForGood(answers ? "faked-answers" : "page-writes");
    // A router has been told of the address, so a fresh tab there is the test of it.
    if (event?.type === "popstate") slots.delete(history);
  }
  for (const name of ["EventTarget", "Document", "SVGElement", ...elements]) {
    const { prototype } = globals[name];
    for (const member of ["dispatchEvent", "click", "focus", "blur", "select", "submit", "requestSubmit", "reset", "reportValidity", "checkValidity", "execCommand"]) {
      if (!Object.hasOwn(prototype, member)) continue;
      /** @param {Host} real @param {Host} self @param {Host[]} args */
      const gesture = (real, self, args) => Reflect.apply(real, self, args);
      /** @param {Host} real @param {Host} self @param {Host[]} args */
      const apply = (real, self, args) => (noteGesture(self, args[0]), gesture(real, self, args));
      Reflect.defineProperty(prototype, member, { value: new Proxy(prototype[member], { apply }) });
    }
  }

  say({});
  return {
    /** Makes the agent's timers and listeners write nothing more, and tells whether any of its writes stands. */
    stop() {
      stopped = true;
      return JSON.stringify({ wrote: quietly(standing)?.length !== 0, lasting });
    },
    /** Undoes what stands, and tells if some of it would not be undone. */
    undo() {
      const failed = quietly(() => standing().filter((undoing) => !attempt(() => (undoing(), true))).length) !== 0;
      return JSON.stringify({ lasting: failed ? "page-writes" : "" });
    },
  };
}
