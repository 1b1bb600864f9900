// Shows the moment of a chart that the reader points at, or that a link names.
// It works nothing out, and puts every text on the page as text.

/**
 * What `aggro why` says at one tick. Each text is a place in `Data.texts`.
 * @typedef {object} Moment
 * @property {number} tick
 * @property {number} at The time in seconds.
 * @property {string} clock The time as people read it.
 * @property {number} x The place along the chart, from 0 to 1.
 * @property {number} message
 * @property {number[]} reasons
 * @property {[number, number, number, number][]} table Each source's colour, name, threat and standing.
 * @property {number} path
 * @property {number} health
 */

/** @typedef {{ texts: string[], charts: Moment[][] }} Data */

/** @type {Data} */
const data = JSON.parse(find(document, "#moments", HTMLScriptElement).text);

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const found = parent.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {number} place */
function text(place) {
  return data.texts[place] ?? "";
}

/** @param {Moment["table"][number]} row */
function tableRow([colour, name, threat, standing]) {
  const key = element("i", "");
  key.style.background = text(colour);
  const cells = [element("td", "", key, text(name)), element("td", "number", text(threat))];
  return element("tr", "", ...cells, element("td", "faint", text(standing)));
}

/** @param {number} chart */
function section(chart) {
  return find(document, `#chart-${chart}`, HTMLElement);
}

/**
 * @param {number} chart
 * @param {number} place Among the chart's moments.
 */
function show(chart, place) {
  const moment = data.charts[chart]?.[place];
  if (!moment) return;
  const cursor = find(section(chart), ".cursor", HTMLElement);
  cursor.hidden = false;
  cursor.style.left = `${moment.x * 100}%`;
  find(section(chart), "input", HTMLInputElement).valueAsNumber = place;

  const link = element("a", "", moment.clock);
  link.href = `#chart=${chart}&at=${moment.at}`;
  const facts = [`tick ${moment.tick}`, text(moment.health)].filter(Boolean).join(", ");
  find(section(chart), ".moment", HTMLElement).replaceChildren(
    element("h3", "", link, " ", element("span", "faint", facts)),
    element("p", "message", text(moment.message)),
    element("table", "", ...moment.table.map(tableRow)),
    ...moment.reasons.map((reason) => element("p", "reason", text(reason))),
    element("p", "path", text(moment.path)),
  );
}

/**
 * The place of the moment that is nearest by `distance`.
 * @param {Moment[]} moments
 * @param {(moment: Moment) => number} distance
 */
function nearest(moments, distance) {
  const distances = moments.map((moment) => Math.abs(distance(moment)));
  return distances.indexOf(Math.min(...distances));
}

function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [chart, at] = [Number(link.get("chart") ?? Number.NaN), Number(link.get("at"))];
  const moments = data.charts[chart];
  if (!moments) return;
  const place = nearest(moments, (moment) => moment.at - at);
  show(chart, place);
  section(chart).closest("details")?.setAttribute("open", "");
  section(chart).scrollIntoView();
}

for (const [chart, moments] of data.charts.entries()) {
  const plot = find(section(chart), ".plot", HTMLElement);
  /** @param {PointerEvent} event */
  const point = (event) => {
    const { left, width } = plot.getBoundingClientRect();
    const place = nearest(moments, (moment) => moment.x - (event.clientX - left) / width);
    show(chart, place);
  };
  plot.addEventListener("pointermove", point);
  plot.addEventListener("pointerdown", point);

  const slider = find(section(chart), "input", HTMLInputElement);
  slider.addEventListener("input", () => show(chart, slider.valueAsNumber));
  show(chart, slider.valueAsNumber);
}
addEventListener("hashchange", followLink);
// A link to the moment that is already in the address changes nothing, and so gives no event.
addEventListener("click", (event) => {
  if (event.target instanceof HTMLAnchorElement && event.target.hash === location.hash) followLink();
});
followLink();
