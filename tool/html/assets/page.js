// Sorting of tables, the choice of theme, and links into folded sections.
'use strict';

const byId = id => document.getElementById(id);

/** Exact for counts of any size. An empty cell sorts below every number. */
function compareNumbers(a, b) {
  const parts = text => /^(\d+)(\.\d+)?/.exec(text.replaceAll(',', '')) ?? ['', '-1'];
  const [, wholeA, fractionA = 0] = parts(a), [, wholeB, fractionB = 0] = parts(b);
  return Number(BigInt(wholeA) - BigInt(wholeB)) || fractionA - fractionB;
}

const compareText = new Intl.Collator('en', {numeric: true}).compare;

function sortBy(heading) {
  const isText = heading.classList.contains('text');
  const ascending = heading.ariaSort ? heading.ariaSort === 'descending' : isText;
  for (const other of heading.parentElement.cells) other.removeAttribute('aria-sort');
  heading.ariaSort = ascending ? 'ascending' : 'descending';
  const body = heading.closest('table').tBodies[0];
  const compare = isText ? compareText : compareNumbers;
  const rows = [...body.rows].map(row => ({row, key: row.cells[heading.cellIndex].textContent}));
  rows.sort((a, b) => (ascending ? 1 : -1) * compare(a.key, b.key));
  for (const {row} of rows) body.append(row);
}

for (const heading of document.querySelectorAll('.sortable thead th')) {
  const button = document.createElement('button');
  button.append(...heading.childNodes);
  button.addEventListener('click', () => sortBy(heading));
  heading.append(button);
}

byId('theme').addEventListener('click', () => {
  const style = document.documentElement.style;
  const isDark =
      style.colorScheme ? style.colorScheme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  style.colorScheme = isDark ? 'light' : 'dark';
});

/** Calls `follow` with the address that the page opened at, and with that of each link that is then used. */
function onLink(follow) {
  follow(location.hash);
  addEventListener('hashchange', () => follow(location.hash));
  document.addEventListener('click', event => {
    // A link to where the page already is raises no hashchange.
    if (event.target.closest('a')?.hash === location.hash) follow(location.hash);
  });
}

onLink(hash => {
  const target = byId(hash.slice(1));
  if (target instanceof HTMLDetailsElement) target.open = true;
});
