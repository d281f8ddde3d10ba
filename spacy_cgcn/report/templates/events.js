// The table of competitions and the reader. Users' text only ever becomes text nodes.
"use strict";

const PAGE_ROWS = 20;
const byId = (id) => document.getElementById(id);
const { events, labels, words } = JSON.parse(byId("event-data").textContent);
const fold = (text) => text.normalize("NFKC").toLowerCase();
const terms = () => fold(byId("search").value).split(/\s+/).filter(Boolean);
const addressOf = (article) => `#article-${article.line}`; // Its line in articles.jsonl.
const byAddress = new Map();
let rowLimit = PAGE_ROWS;

for (const event of events) {
  for (const article of event.articles) article.searched = fold(`${article.title} ${article.names}`);
  for (const article of event.articles) byAddress.set(addressOf(article), { event, article });
  const own = fold([event.name, event.sport, event.place, event.dates, event.details].join(" "));
  event.searched = [own, ...event.articles.map((article) => article.searched)].join(" ");
}

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function mark(label, text) {
  const made = element("mark", { title: labels[label] }, text);
  made.style.setProperty("--hue", (45 + label * 137.5) % 360);
  return made;
}

function highlighted(article) {
  const characters = Array.from(article.text); // Offsets count code points, not UTF-16 units.
  let position = 0;
  const take = (count) => characters.slice(position, (position += count)).join("");
  const body = element("p", {});
  for (let k = 0; k < article.spans.length; k += 3) {
    const [gap, length, label] = article.spans.slice(k, k + 3);
    body.append(take(gap), mark(label, take(length)));
  }
  body.append(take(characters.length), article.cut ? words.shortened : "");
  return body;
}

function articleEntry(article) {
  const reprints = article.reprints ? words.reprinted.replace("#", article.reprints) : "";
  const facts = element("small", {}, [article.date, reprints].filter(Boolean).join(" · "));
  const onclick = () => entry.open || visit(addressOf(article));
  const entry = element("details", {}, element("summary", { onclick }, article.title || words.untitled, facts));
  const fill = () => {
    entry.append(highlighted(article));
    const link = { href: article.url, target: "_blank", rel: "noopener noreferrer" };
    if (article.url) entry.append(element("a", link, words.original));
  };
  entry.addEventListener("toggle", fill, { once: true });
  return entry;
}

function visit(address) {
  if (address !== location.hash) history.pushState(null, "", address || location.href.split("#")[0]);
}

function resultEntry(result) {
  const evidence = element("blockquote", {}, result.sentence, " ");
  if (result.line) evidence.append(element("a", { href: addressOf(result) }, words.source));
  return element("li", {}, element("b", {}, result.what), element("small", {}, result.facts), evidence);
}

function showResults(event) {
  const results = byId("reader-results");
  results.hidden = !event.results.length;
  results.open = true;
  results.querySelector("summary").textContent = words.results.replace("#", event.results.length);
  results.querySelector("ol").replaceChildren(...event.results.map(resultEntry));
}

// Those that match the search and the sport come first.
function ordered(event) {
  const wanted = terms();
  const sport = byId("sport").value;
  const matches = (article) => wanted.every((term) => article.searched.includes(term)) + (article.sport === sport);
  return [...event.articles].sort((a, b) => matches(b) - matches(a));
}

// Shows the article that the address names, or closes the reader.
function follow() {
  const reader = byId("reader");
  const { event, article } = byAddress.get(location.hash) ?? {};
  if (!article) return reader.close();
  const articles = ordered(event);
  const entries = articles.map(articleEntry);
  const opened = entries[articles.indexOf(article)];
  opened.open = true;
  byId("reader-title").textContent = event.name;
  byId("reader-details").textContent = [event.sport, event.place, event.dates].filter(Boolean).join(" · ");
  showResults(event);
  byId("reader-articles").replaceChildren(...entries);
  if (!reader.open) reader.showModal();
  // The text is added when the entry opens, and only then can it be scrolled to the top.
  // The first stays below the results.
  const reveal = () => (reader.scrollTop = opened === entries[0] ? 0 : opened.offsetTop - byId("reader-details").offsetTop);
  opened.addEventListener("toggle", reveal, { once: true });
}

function read(event) {
  visit(addressOf(ordered(event)[0]));
  follow();
}

function row(event) {
  const opener = element("button", { onclick: () => read(event) }, event.name);
  const text = (...children) => element("td", { className: "text" }, ...children);
  const name = text(opener, element("small", {}, [event.sport, event.details].filter(Boolean).join(" · ")));
  const counts = event.counts.map((count) => element("td", {}, count.toLocaleString("en")));
  return element("tr", {}, name, text(event.place), text(event.dates), ...counts);
}

function show() {
  const wanted = terms();
  const sport = byId("sport").value;
  const ofSport = events.filter((event) => !sport || event.sports.includes(sport));
  const found = ofSport.filter((event) => wanted.every((term) => event.searched.includes(term)));
  byId("event-table").tBodies[0].replaceChildren(...found.slice(0, rowLimit).map(row));
  byId("found").textContent = words.count.replace("#", found.length);
  byId("no-match").hidden = found.length > 0;
  byId("more").hidden = found.length <= rowLimit;
}

for (const id of ["search", "sport"]) {
  byId(id).addEventListener("input", () => {
    rowLimit = PAGE_ROWS;
    show();
  });
}
byId("more").addEventListener("click", () => {
  rowLimit *= 3;
  show();
});
byId("reader").addEventListener("close", () => {
  if (!byId("reader").open && byAddress.has(location.hash)) visit("");
});
addEventListener("popstate", follow);
show();
follow();
