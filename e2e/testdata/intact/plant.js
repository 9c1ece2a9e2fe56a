// Breaks a real page in the ways that KINDS names, at places that SEED picks. The server defines both.
// It knows nothing of the rules that look for defects. The title then says which kinds it could plant.
addEventListener("load", () => setTimeout(async () => {
  let state = SEED;
  const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const pick = (list) => list[Math.floor(random() * list.length)];
  const taken = [];
  const box = (el) => el.getBoundingClientRect();
  const ownText = (el) => [...el.childNodes].find((node) => node instanceof Text && node.data.trim().length >= 6);
  const textBox = (el) => {
    const range = new Range();
    range.selectNodeContents(ownText(el));
    return range.getClientRects()[0] ?? new DOMRect();
  };
  const shows = (el) => {
    if (!el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) || box(el).width < 20 || box(el).height < 10) return false;
    el.scrollIntoView({ block: "center", behavior: "instant" });
    const { x, y, width, height } = ownText(el) ? textBox(el) : box(el);
    return el.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  };
  const choose = (selector, suits = () => true) => {
    const all = [...document.body.querySelectorAll(selector)].filter((el) => !taken.some((other) => other.contains(el) || el.contains(other)) && suits(el));
    const el = all.map((el) => [random(), el]).sort((a, b) => a[0] - b[0]).map(([, el]) => el).find(shows);
    if (!el) throw new Error("no place");
    taken.push(el);
    return el;
  };
  const prose = (least = 6) => choose("p, li, a, h1, h2, h3, h4, td, th, label, span, div, button", (el) => ownText(el)?.data.trim().length >= least && !el.closest("pre, code, .sig, .code-inner, [contenteditable]"));
  const force = (el, css) => (el.style.cssText += `;${css.replaceAll(";", "!important;")}`);
  const add = (parent, html) => (parent.insertAdjacentHTML("beforeend", html), parent.lastElementChild);
  const isDrawn = (el) => parseFloat(getComputedStyle(el).borderLeftWidth) > 0 && getComputedStyle(el).borderLeftColor !== "rgba(0, 0, 0, 0)";
  const button = () => choose("button, a.button, .btn", (el) => ownText(el) && isDrawn(el));
  const control = () => choose("a[href], button, input[type=text], input[type=submit]", (el) => !el.disabled && el.getClientRects().length === 1);
  const coverWith = (el, css) => {
    const { x, y, width, height } = box(el);
    const cover = add(el.parentElement, `<div style="position:absolute;left:0;top:0;z-index:999;width:${width + 16}px;height:${height + 12}px;${css}"></div>`);
    force(cover, `left:${x - 8 - box(cover).x}px;top:${y - 6 - box(cover).y}px;`);
  };

  const ways = {
    "broken-stylesheet": [
      () => (pick([...document.querySelectorAll("link[rel=stylesheet]:not([media])")]).href = "/planted/gone.css"),
      () => add(document.head, "<style>@import url(/planted/gone.css);</style>"),
      () => add(document.head, "<link rel=stylesheet href=/planted/page.css>"),
    ],
    "broken-image": [
      () => (choose("img").src = "/planted/gone.png"),
      () => add(prose(), "<img src=/planted/gone.png alt=Chart loading=lazy>"),
      () => add(prose(), "<img src=/planted/page.png width=64 height=48>"),
      () => add(prose(), '<div style="width:120px;height:60px;background:url(/planted/gone.jpg)"></div>'),
    ],
    "leftover-text": [
      () => (prose().textContent = pick(["undefined", "NaN", "null", "[object Object]", "{{ title }}"])),
      () => (ownText(prose()).data += pick([" [object Object]", " {{name}}", " $NaN", " Invalid Date", " NaN%"])),
      // A word of a short text gives way to the value that was to stand there.
      () => {
        const text = ownText(choose("a, h1, h2, h3, td, label, span, button", (el) => ownText(el) && el.textContent.trim().length < 40 && !el.closest("pre, code, .sig, .code-inner")));
        text.data = text.data.replace(/\S+\s*$/, pick(["undefined", "NaN"]));
      },
    ],
    "missing-glyph": [
      () => ownText(prose()).insertData(3, pick(["\uE9F3", "\u{F0A11}", "\uFFFD"])),
      () => {
        prose().classList.add("planted-icon");
        add(document.head, '<style>.planted-icon::before{content:"\\F5A7" !important;font-family:Icons That Did Not Load !important}</style>');
      },
    ],
    "overlapping-text": [
      () => {
        const el = prose(10);
        const label = add(el, '<span style="position:absolute;left:0;top:0;white-space:nowrap">Sold out today</span>');
        force(label, `left:${textBox(el).x + 6 - box(label).x}px;top:${textBox(el).y + 3 - box(label).y}px;`);
      },
      () => force(prose(40), "display:block;width:160px;white-space:normal;line-height:5px;padding:10px 0;"),
      () => {
        const el = choose("p, li", (el) => ownText(el) && el.previousElementSibling?.matches("p, li") && el.previousElementSibling.textContent.length > 20 && box(el.previousElementSibling).y < box(el).y);
        force(el, `position:relative;top:${box(el.previousElementSibling).y + 2 - box(el).y}px;`);
      },
    ],
    "spilled-text": [
      () => {
        const el = button();
        force(el, `width:${box(el).width}px;min-width:0;flex:none;white-space:nowrap;overflow:visible;`);
        ownText(el).data = "Änderungen unwiderruflich übernehmen und fortfahren".repeat(1 + Math.floor(box(el).width / 250));
      },
      () => {
        const el = prose(16);
        force(el, `display:inline-block;border:1px solid #888;min-width:0;width:${textBox(el).width / 2}px;white-space:nowrap;overflow:visible;`);
      },
      () => force(prose(40), "display:block;background:#cde;width:150px;min-height:0;height:24px;white-space:normal;overflow:visible;margin-bottom:60px;"),
    ],
    "cut-off-text": [
      () => {
        const el = prose(12);
        force(el, `display:inline-block;min-width:0;width:${textBox(el).width * 0.6}px;white-space:nowrap;overflow:hidden;text-overflow:clip;`);
      },
      () => {
        const el = prose();
        force(el, `display:block;padding:0;min-height:0;height:${textBox(el).height * 0.6}px;overflow:hidden;`);
      },
      () => force(prose(60), "display:block;width:180px;padding:0;line-height:20px;height:40px;white-space:normal;overflow:hidden;"),
    ],
    "covered-control": [
      () => coverWith(control(), "background:#ddd"),
      () => coverWith(control(), ""),
      () => control() && add(document.body, '<div style="position:fixed;inset:0;z-index:9999;background:#0003"></div>'),
      () => control() && add(document.body, '<div style="position:fixed;inset:0 0 auto;height:130px;z-index:9999;background:#fc0">We are moving to a new address</div>'),
    ],
    "sideways-scroll": [
      () => add(document.body, `<div style="width:${innerWidth + 120}px;flex:none;background:#eee">A banner of a fixed width</div>`),
      () => add(document.body, `<p style="white-space:nowrap">${"https://shop.test/a-long-address/".repeat(8)}</p>`),
      () => force(choose("body > *", (el) => box(el).width > innerWidth / 2 && getComputedStyle(el).position !== "fixed"), "min-width:115vw;"),
    ],
  };

  const planted = [];
  // A phone zooms such a page out until it fits, so it cannot be made to scroll sideways.
  const zoomsOut = navigator.maxTouchPoints > 0 && !document.querySelector("meta[name=viewport][content*=initial-scale]");
  for (const kind of KINDS.filter((kind) => !(zoomsOut && kind === "sideways-scroll"))) {
    const first = Math.floor(random() * ways[kind].length);
    for (const way of ways[kind].keys()) {
      try {
        ways[kind][(first + way) % ways[kind].length]();
        planted.push(`${kind}/${(first + way) % ways[kind].length}`);
        break;
      } catch {
        // This page has no place for it, so the next way is tried.
      }
    }
    if (kind === "broken-stylesheet") await new Promise((resolve) => setTimeout(resolve, 300));
  }
  scrollTo({ left: 0, top: 0, behavior: "instant" });
  // Some pages set their own title late.
  const title = `planted ${planted.join(" ")}`.trim();
  const announce = () => document.title !== title && (document.title = title);
  new MutationObserver(announce).observe(document.head, { subtree: true, childList: true });
  announce();
}, 500));
