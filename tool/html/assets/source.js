// The source view. Only the rows in sight exist in the page, and a file is parsed when it is first shown.
// source_view.h describes the data.

const rowHeight = 20;
const kinds = ['source', 'unreached', 'statement', 'advice', 'uncounted'];
const grouped = digits => digits.replace(/\B(?=(\d{3})+$)/g, ',');
const heatOf = {
  hits: counts => Number(counts[0]),
  operations: counts => Number(counts[1]),
  flops: counts => Number(counts[2]),
  bytes: counts => Number(counts[3]) + Number(counts[4]),
};

class SourceView {
  frame = byId('listing');
  body = byId('rows');
  scripts = document.querySelectorAll('script.listing');
  file = -1;
  rows = [];
  ranking = [];  // The rows that have any heat, the hottest first.
  chosen = 0;

  open(file) {
    if (file === this.file) return;
    const {notice, rows} = JSON.parse(this.scripts[file].textContent);
    this.file = byId('file').selectedIndex = file;
    this.rows = rows.map(
        ([kind, line, text, counts = [], ops]) => ({kind: kinds[kind], line, text, counts, ops, heat: 0}));
    byId('notice').textContent = notice;
    byId('notice').hidden = !notice;
    this.frame.ariaRowCount = this.rows.length + 1;
    this.body.style.height = `${this.rows.length * rowHeight}px`;
    this.fitColumns();
    this.rank();
  }

  fitColumns() {
    const widest = (length, least) => this.rows.reduce((most, row) => Math.max(most, length(row)), least);
    const widths = [...this.frame.querySelectorAll('.head span')].slice(0, -1).map((heading, column) => {
      const digits =
          widest(row => (column === 0 ? String(row.line) : row.counts[column - 1] ?? '').length, 0);
      return Math.max(heading.textContent.length, digits + Math.floor((digits - 1) / 3)) + 2;
    });
    this.frame.style.setProperty('--columns', widths.map(width => `${width}ch`).join(' '));
    const whole = widths.reduce((sum, width) => sum + width) +
        widest(row => row.text.length + (row.kind === 'source' ? 3 : 14), 0);
    for (const part of this.frame.children) part.style.minWidth = `max(100%, ${whole}ch)`;
  }

  rank() {
    const heat = heatOf[byId('heat').value];
    for (const row of this.rows) row.heat = row.kind === 'source' && row.counts.length ? heat(row.counts) : 0;
    this.ranking = [...this.rows.keys()].filter(index => this.rows[index].heat > 0);
    this.ranking.sort((a, b) => this.rows[b].heat - this.rows[a].heat);
    this.body.replaceChildren();
  }

  rowElement(index) {
    const {kind, line, text, counts, heat} = this.rows[index];
    const element = document.createElement('div');
    Object.assign(element, {
      id: `row-${index}`,
      className: `row ${kind}`,
      role: 'row',
      ariaRowIndex: index + 2,
      ariaSelected: index === this.chosen
    });
    const figures = [0, 1, 2, 3, 4].map(column => Number(counts[column]) ? grouped(counts[column]) : '');
    if (kind === 'unreached') figures[0] = '0';
    for (const cell of [kind === 'source' || kind === 'unreached' ? line : '', ...figures, text])
      element.append(Object.assign(document.createElement('span'), {role: 'gridcell', textContent: cell}));
    if (heat > 0) {
      // The square root keeps a line with a hundredth of the hottest one's work in sight.
      const share = Math.sqrt(heat / this.rows[this.ranking[0]].heat);
      element.style.background = `color-mix(in srgb, var(--heat) ${(80 * share).toFixed(1)}%, transparent)`;
    }
    element.addEventListener('click', () => this.mark(index));
    return element;
  }

  /** Keeps the rows that are already drawn, so that a short scroll costs little. */
  draw() {
    const margin = 10;
    const top = Math.floor(this.frame.scrollTop / rowHeight);
    const first = Math.max(0, top - margin);
    const end = Math.min(this.rows.length, top + Math.ceil(this.frame.clientHeight / rowHeight) + margin);
    const indexOf = element => element.ariaRowIndex - 2;
    for (const element of [...this.body.children])
      if (indexOf(element) < first || indexOf(element) >= end) element.remove();
    const kept = this.body.firstChild ? indexOf(this.body.firstChild) : first;
    for (let index = kept - 1; index >= first; --index) this.body.prepend(this.rowElement(index));
    for (let index = first + this.body.children.length; index < end; ++index)
      this.body.append(this.rowElement(index));
    this.body.style.paddingTop = `${first * rowHeight}px`;
  }

  /** Makes a row the chosen one, and spells out its operations. */
  mark(index) {
    byId(`row-${this.chosen}`)?.setAttribute('aria-selected', false);
    byId(`row-${index}`)?.setAttribute('aria-selected', true);
    this.chosen = index;
    this.frame.setAttribute('aria-activedescendant', `row-${index}`);
    const {kind, line, text, ops} = this.rows[index];
    const detail = kind === 'advice' || kind === 'uncounted' ? text : ops;
    byId('detail').textContent =
        `Line ${line}: ${detail || (kind === 'unreached' ? 'never ran' : 'no operations')}`;
  }

  /** Brings a row into sight, in the middle unless it is next to those that are. */
  choose(wanted) {
    if (this.rows.length === 0) return this.draw();
    const index = Math.min(Math.max(wanted, 0), this.rows.length - 1);
    const top = index * rowHeight, room = this.frame.clientHeight - 2 * rowHeight;
    const nearest = Math.min(Math.max(this.frame.scrollTop, top - room), top);
    this.frame.scrollTop = Math.abs(nearest - this.frame.scrollTop) > rowHeight ? top - room / 2 : nearest;
    this.draw();
    this.mark(index);
  }

  stepInHeat(step) {
    const place = Math.max(0, this.ranking.indexOf(this.chosen) + step);
    this.choose(this.ranking[place] ?? this.chosen);
  }

  find(text) {
    const holds = row => row.text.toLowerCase().includes(text.toLowerCase());
    const later = this.rows.findIndex((row, index) => index > this.chosen && holds(row));
    const found = later >= 0 ? later : this.rows.findIndex(holds);
    if (found >= 0)
      this.choose(found);
    else
      byId('detail').textContent = `This file has no "${text}".`;
  }

  goTo(hash) {
    const [, file, line] = /^#source-(\d+)-(\d+)$/.exec(hash)?.map(Number) ?? [];
    if (!this.scripts[file]) return false;
    this.open(file);
    const index = this.rows.findIndex(row => row.line >= line);
    this.frame.scrollTop = index * rowHeight - this.frame.clientHeight / 2;
    this.choose(index);
    return true;
  }

  press(event) {
    const page = Math.floor(this.frame.clientHeight / rowHeight) - 2;
    const moves = {ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page, End: Infinity, Home: -Infinity};
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in moves)
      this.choose(this.chosen + moves[event.key]);
    else if (event.key === 'n' || event.key === 'p')
      this.stepInHeat(event.key === 'n' ? 1 : -1);
    else
      return;
    event.preventDefault();
  }
}

if (byId('listing')) {
  const view = new SourceView();
  const showHottest = file => {
    view.open(file);
    view.rank();
    view.choose(view.ranking[0] ?? 0);
  };
  view.frame.addEventListener('scroll', () => view.draw());
  view.frame.addEventListener('keydown', event => view.press(event));
  byId('file').addEventListener('change', event => showHottest(event.target.selectedIndex));
  byId('heat').addEventListener('change', () => showHottest(view.file));
  byId('hotter').addEventListener('click', () => view.stepInHeat(-1));
  byId('cooler').addEventListener('click', () => view.stepInHeat(1));
  byId('find').addEventListener('keydown', event => event.key === 'Enter' && view.find(event.target.value));
  if (!view.goTo(document.querySelector('#lines a')?.hash ?? '')) showHottest(0);
  onLink(hash => {
    if (!view.goTo(hash)) return;
    byId('source').scrollIntoView();
    view.frame.focus({preventScroll: true});
  });
}
