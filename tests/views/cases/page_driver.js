// Appended to a page. Uses it as a reader would, and leaves what it saw as JSON in the page's title.
const seen = {};
const all = selector => [...document.querySelectorAll(selector)];
const texts = selector => all(selector).map(each => each.textContent);
const chosen = () => texts('.row[aria-selected=true] span');
const press = (target, key) => target.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
const listing = document.getElementById('listing');

seen.scripts = all('script:not(.listing)').length;
seen.foreign = all('img, [onerror], [onload], [src], link').length;
seen.first = chosen();
seen.detail = texts('#detail')[0];
seen.heated = all('.row[style]').length > 0;
seen.points = all('.roofline .point').map(each => each.ariaLabel);
seen.charts = texts('figcaption');

const flops = all('#kernels th button').find(each => each.textContent === 'flops');
flops.click();
seen.descending = texts('#kernels td:first-child a');
flops.click();
seen.ascending = texts('#kernels td:first-child a');

press(listing, 'End');
seen.last = chosen();
seen.drawn = all('#rows .row').length;
listing.scrollTop -= 100;
listing.dispatchEvent(new Event('scroll'));
seen.inOrder = texts('#rows .row span:first-child').every((line, i, lines) => line - lines[0] === i);
press(listing, 'Home');
press(listing, 'ArrowDown');
seen.second = chosen();

const link = document.querySelector('#uncounted a');
location.hash = link.hash;
link.click();
seen.linked = chosen()[0];
seen.focus = document.activeElement.id;

const paper = () => getComputedStyle(document.body).backgroundColor;
seen.papers = [paper(), (document.getElementById('theme').click(), paper())];
document.title = encodeURIComponent(JSON.stringify(seen));
