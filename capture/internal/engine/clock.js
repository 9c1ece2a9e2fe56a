// Runs before the scripts of a page or a worker.

/**
 * Makes every way to ask for the date answer with one instant. Timers, animations and performance.now() go on.
 * @param {number} now Milliseconds since 1970.
 */
function fixClock(now) {
  const RealDate = Date;
  // A proxy keeps the prototype and the statics, so that instanceof and subclasses work as before.
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now).toString(),
    construct: (target, args, newTarget) => Reflect.construct(target, args.length ? args : [now], newTarget),
  });
  RealDate.now = () => now;

  // A formatter that is given no date takes the present.
  const formatter = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formatter;
  const boundFormat = Object.getOwnPropertyDescriptor(formatter, "format")?.get;
  formatter.formatToParts = function (date = now) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formatter, "format", {
    get() {
      const format = boundFormat?.call(this);
      return (date = now) => format(date);
    },
  });

  const temporal = Reflect.get(globalThis, "Temporal");
  if (!temporal) return;
  const instant = () => temporal.Instant.fromEpochMilliseconds(now);
  const zoned = (zone = temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(temporal.Now, {
    instant,
    zonedDateTimeISO: zoned,
    plainDateTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDateTime(),
    plainDateISO: (/** @type {string=} */ zone) => zoned(zone).toPlainDate(),
    plainTimeISO: (/** @type {string=} */ zone) => zoned(zone).toPlainTime(),
  });
}
