// Generated from schema/spec.schema.json by "go run ./scripts/spectypes". Do not edit.

/** What should be true of a page. In any text, ${env:NAME} and ${secret:NAME} read the environment, ${var:NAME} is a remembered value, ${run:id} is unique to one proof, ${totp:NAME} is a one-time code, and $${ is a literal ${. */
export interface Spec {
  /** Where an editor finds this schema. */
  $schema?: string;
  /** What the spec proves, in a few words. */
  name?: string;
  /** More about the spec, for the report's reader. */
  description?: string;
  /** Words to pick specs by. */
  tags?: ReadonlyArray<string>;
  /** The story or ticket that the spec belongs to. */
  story?: string;
  /** The page to open: absolute, /path against --base-url, or ./page.html beside the spec. */
  url?: string;
  /** Milliseconds for loading, for each step, and for the assertions together. */
  timeoutMs?: number;
  /** Milliseconds for which the assertions must go on holding after steps, and for not; 500 by default. */
  settleMs?: number;
  /** Parts of the addresses of requests, such as the site's own telemetry, that are not waited for and give no warning. */
  ignoreRequests?: ReadonlyArray<string>;
  /** Selectors of elements to paint over in every picture. */
  mask?: ReadonlyArray<string>;
  /** What should be true. All must hold together. */
  assertions: ReadonlyArray<Assertion>;
}

/** The text is seen, on the page or inside the target. */
export interface TextAssertion {
  type: "text";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** Also read the text in canvases, images and video frames. It needs: browserproof setup --ocr */
  drawn?: boolean;
}

/** Some match of the target is seen. */
export interface VisibleAssertion {
  type: "visible";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
}

/** Short form of visible. */
export interface SelectorVisibleAssertion {
  type: "selectorVisible";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
}

/** The address meets the comparison. */
export interface UrlAssertion {
  type: "url";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** Compare only this part of the address. */
  part?: "origin" | "path" | "query" | "fragment";
}

/** The address contains the value. */
export interface UrlIncludesAssertion {
  type: "urlIncludes";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** A part of the address. */
  value: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
}

/** The title meets the comparison. */
export interface TitleAssertion {
  type: "title";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
}

/** The title contains the value. */
export interface TitleIncludesAssertion {
  type: "titleIncludes";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** A part of the title. */
  value: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
}

/** The control's value meets the comparison. */
export interface ValueAssertion {
  type: "value";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
}

/** The target is in a state. */
export interface StateAssertion {
  type: "state";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** The state. */
  is: "checked" | "enabled" | "editable" | "focused" | "selected" | "expanded" | "clickable";
}

/** The number of seen matches of the target is in a range. */
export interface CountAssertion {
  type: "count";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** The exact number. */
  equals?: number;
  /** The lowest number that holds. */
  atLeast?: number;
  /** The highest number that holds. */
  atMost?: number;
}

/** The target has the attribute, and it meets the comparison if there is one. */
export interface AttributeAssertion {
  type: "attribute";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** The attribute's name. */
  attribute: string;
}

/** A computed style of the target meets the comparison. */
export interface StyleAssertion {
  type: "style";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** The CSS property, such as background-color. */
  property: string;
}

/** The accessibility tree of the target, or of the page, matches a snapshot. */
export interface AriaAssertion {
  type: "aria";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** An ARIA snapshot in Playwright's notation. */
  snapshot: string;
}

/** The window, the page or one element looks like a baseline. */
export interface ScreenshotAssertion {
  type: "screenshot";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** A PNG file, from the spec's folder. */
  baseline: string;
  /** Compare the whole page, and not only the window. */
  fullPage?: boolean;
  /** The share of the colour range by which a pixel may differ; 0.1 by default. */
  threshold?: number;
  /** How many pixels may differ; none by default. */
  maxDiffPixels?: number;
  /** Selectors of what to leave out. */
  mask?: ReadonlyArray<string>;
}

/** axe-core finds no violation of WCAG 2.2 AA in the page, or in one element. */
export interface AccessibilityAssertion {
  type: "accessibility";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Also apply axe-core's best-practice rules. */
  bestPractice?: boolean;
  /** The ids of rules to leave out. */
  disableRules?: ReadonlyArray<string>;
  /** The least impact that counts. */
  minImpact?: "minor" | "moderate" | "serious" | "critical";
}

/** Nothing looks broken in the page, or in one element. */
export interface IntactAssertion {
  type: "intact";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Any Playwright selector. */
  selector?: string;
  /** An ARIA role. */
  role?: Role;
  /** The label of a control. */
  label?: string;
  /** The value of data-testid. */
  testId?: string;
  /** The accessible name that goes with role. */
  name?: string;
  /** Match name or label whole and in its letter case. */
  exact?: boolean;
  /** The selector of the iframe to look in. */
  frame?: string;
  /** Which match, from 0; -1 is the last. */
  nth?: number;
  /** Selectors of elements to leave out, and kinds of defect: broken-stylesheet, broken-image, leftover-text, missing-glyph, overlapping-text, spilled-text, cut-off-text, covered-control, sideways-scroll. */
  ignore?: ReadonlyArray<string>;
}

/** The document's HTTP status is in a range. */
export interface StatusAssertion {
  type: "status";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** The exact status. */
  equals?: number;
  /** The lowest status that holds. */
  atLeast?: number;
  /** The highest status that holds. */
  atMost?: number;
}

/** The page made such a request. */
export interface RequestAssertion {
  type: "request";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** The HTTP method, such as POST. */
  method?: string;
  /** A part of the request's address. */
  url?: string;
  /** The status of the answer: a number or a range. */
  status?: number | {
    /** The lowest status that holds. */
    atLeast?: number;
    /** The highest status that holds. */
    atMost?: number;
  };
  /** A regular expression for the request's address, in RE2 syntax. */
  matches?: string;
  /** Parameters that the address has, in any order and among others. */
  query?: object;
  /** A subset of the JSON or form fields that were sent. */
  body?: object | readonly unknown[];
  /** Only the last request with this method and address counts. */
  last?: boolean;
}

/** There was no exception, console error or failed request. */
export interface NoErrorsAssertion {
  type: "noErrors";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** An error whose text or address contains one of these does not count. */
  ignore?: ReadonlyArray<string>;
}

/** The cookie is set, and meets the comparison if there is one. */
export interface CookieAssertion {
  type: "cookie";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** The cookie's name. */
  key: string;
}

/** The storage entry is set, and meets the comparison if there is one. */
export interface StorageAssertion {
  type: "storage";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** The entry's key. */
  key: string;
  /** localStorage (the default) or sessionStorage. */
  area?: "local" | "session";
}

/** The page handed the browser such a file. */
export interface DownloadAssertion {
  type: "download";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** The file's whole name. */
  filename?: string;
  /** The size in bytes: a number or a range. */
  size?: number | {
    /** The lowest size that holds. */
    atLeast?: number;
    /** The highest size that holds. */
    atMost?: number;
  };
  /** The SHA-256 of the content, in hexadecimal. */
  sha256?: string;
  /** A comparison on the text of the file, which may be a PDF. A plain text is short for contains. */
  content?: string | {
    /** The whole text. */
    equals?: string;
    /** A part of the text. */
    contains?: string;
    /** A regular expression in RE2 syntax. */
    matches?: string;
    /** Compare without regard to letter case. */
    ignoreCase?: boolean;
    /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
    number?: number | string | {
      /** The exact number. */
      equals?: number | string;
      /** The lowest that holds. */
      atLeast?: number | string;
      /** The highest that holds. */
      atMost?: number | string;
      /** How far off it may be. */
      tolerance?: number | string;
    };
    /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
    date?: string | {
      /** The exact date. */
      equals?: string;
      /** The lowest that holds. */
      atLeast?: string;
      /** The highest that holds. */
      atMost?: string;
      /** How many days off it may be. */
      tolerance?: number | string;
    };
    /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
    duration?: string | {
      /** The exact duration. */
      equals?: string;
      /** The lowest that holds. */
      atLeast?: string;
      /** The highest that holds. */
      atMost?: string;
      /** How far off it may be, such as 2 min. */
      tolerance?: string;
    };
  };
}

/** The site answers a GET with the session's cookies, and the answer meets the comparison if there is one. */
export interface ApiAssertion {
  type: "api";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Absolute, or /path on the site's origin. */
  url: string;
  /** Headers to send, by name. */
  headers?: Record<string, string>;
  /** The status of the answer: a number or a range. */
  status?: number | {
    /** The lowest status that holds. */
    atLeast?: number;
    /** The highest status that holds. */
    atMost?: number;
  };
  /** A JSONPath (RFC 9535) into the answer, such as $.items[0].id. */
  path?: string;
  /** Short for equals. */
  value?: string | number | boolean;
  /** The whole value. */
  equals?: string | number | boolean;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** All the items, in any order. */
  list?: readonly unknown[];
  /** The shape that it has as JSON. An object may have more fields. */
  json?: object | readonly unknown[] | boolean;
}

/** The agent's answer meets the comparison. It is the agent's word, and nothing that the page showed. */
export interface AnswerAssertion {
  type: "answer";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Short for contains in a text assertion, and for equals in any other. */
  value?: string;
  /** The whole text. */
  equals?: string;
  /** A part of the text. */
  contains?: string;
  /** A regular expression in RE2 syntax. */
  matches?: string;
  /** Compare without regard to letter case. */
  ignoreCase?: boolean;
  /** A number, however the text writes it: one such as 1240.5, or a range with an optional tolerance. */
  number?: number | string | {
    /** The exact number. */
    equals?: number | string;
    /** The lowest that holds. */
    atLeast?: number | string;
    /** The highest that holds. */
    atMost?: number | string;
    /** How far off it may be. */
    tolerance?: number | string;
  };
  /** A date, however the text writes it: one such as 2031-03-01, or a range with an optional tolerance. */
  date?: string | {
    /** The exact date. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How many days off it may be. */
    tolerance?: number | string;
  };
  /** A duration, however the text writes it: one such as 1h 35min, or a range with an optional tolerance. */
  duration?: string | {
    /** The exact duration. */
    equals?: string;
    /** The lowest that holds. */
    atLeast?: string;
    /** The highest that holds. */
    atMost?: string;
    /** How far off it may be, such as 2 min. */
    tolerance?: string;
  };
  /** All the items, in any order. */
  list?: readonly unknown[];
  /** The shape that it has as JSON. An object may have more fields. */
  json?: object | readonly unknown[] | boolean;
}

/** At least one of its assertions holds. */
export interface AnyOfAssertion {
  type: "anyOf";
  /** The assertion in your own words, for the report. */
  description?: string;
  /** Hold when the assertion would not. */
  not?: boolean;
  /** Check in a new tab at this address: absolute, /path, ./page.html, or "." for the final address. */
  at?: string;
  /** The alternatives. */
  assertions: ReadonlyArray<Assertion>;
}

export type Assertion =
  | TextAssertion
  | VisibleAssertion
  | SelectorVisibleAssertion
  | UrlAssertion
  | UrlIncludesAssertion
  | TitleAssertion
  | TitleIncludesAssertion
  | ValueAssertion
  | StateAssertion
  | CountAssertion
  | AttributeAssertion
  | StyleAssertion
  | AriaAssertion
  | ScreenshotAssertion
  | AccessibilityAssertion
  | IntactAssertion
  | StatusAssertion
  | RequestAssertion
  | NoErrorsAssertion
  | CookieAssertion
  | StorageAssertion
  | DownloadAssertion
  | ApiAssertion
  | AnswerAssertion
  | AnyOfAssertion;

export type Role =
  | "alert"
  | "alertdialog"
  | "application"
  | "article"
  | "banner"
  | "blockquote"
  | "button"
  | "caption"
  | "cell"
  | "checkbox"
  | "code"
  | "columnheader"
  | "combobox"
  | "complementary"
  | "contentinfo"
  | "definition"
  | "deletion"
  | "dialog"
  | "directory"
  | "document"
  | "emphasis"
  | "feed"
  | "figure"
  | "form"
  | "generic"
  | "grid"
  | "gridcell"
  | "group"
  | "heading"
  | "img"
  | "insertion"
  | "link"
  | "list"
  | "listbox"
  | "listitem"
  | "log"
  | "main"
  | "mark"
  | "marquee"
  | "math"
  | "menu"
  | "menubar"
  | "menuitem"
  | "menuitemcheckbox"
  | "menuitemradio"
  | "meter"
  | "navigation"
  | "none"
  | "note"
  | "option"
  | "paragraph"
  | "presentation"
  | "progressbar"
  | "radio"
  | "radiogroup"
  | "region"
  | "row"
  | "rowgroup"
  | "rowheader"
  | "scrollbar"
  | "search"
  | "searchbox"
  | "separator"
  | "slider"
  | "spinbutton"
  | "status"
  | "strong"
  | "subscript"
  | "superscript"
  | "switch"
  | "tab"
  | "table"
  | "tablist"
  | "tabpanel"
  | "term"
  | "textbox"
  | "time"
  | "timer"
  | "toolbar"
  | "tooltip"
  | "tree"
  | "treegrid"
  | "treeitem";
