// The kernel table, the roofline, the icicle and a kernel's details.
const names = () => texts('#kernel-table .name');
const pointOf = name => every('.point').find(each => each.ariaLabel.startsWith(name));

seen.names = names();
seen.rows = Object.fromEntries(names().map(name => [name, kernelCells(name)]));
seen.line = texts('#lines td')[0];
seen.remarks = texts('#detail .remark');
seen.scrollsSideways = [document.documentElement, one('#kernel-table .scroll')].some(scrollsSideways);

const boxes = every('#roofline .label').map(label => label.getBoundingClientRect());
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top + 1 < b.bottom && b.top + 1 < a.bottom;
seen.overprinted = boxes.filter(a => boxes.some(b => a !== b && overlap(a, b))).length;
seen.points = every('.point').length;
seen.labelled = every('.point .label').length;
seen.haloes = every('.halo').filter(halo => getComputedStyle(halo).stroke !== 'none').length;
seen.rates = texts('#rates span');
seen.lastTick = Number(texts('#roofline .tick[text-anchor=middle]').at(-3));
seen.shapes = ['tiny', 'library', 'step'].map(name => pointOf(name).querySelector('.mark')).map(
    mark => `${mark.tagName} ${mark.classList}`);

send(kernelRow('sweep3'), 'mouseover');
seen.litByRow = every('.point.lit').map(each => each.ariaLabel);
seen.levels = every('.levels circle').length;
one('#kernel-table .fold').click();
seen.folded = names();
send(pointOf('sweep7:'), 'click');
seen.pickedByPoint = [...texts('tr.picked .name'), ...texts('#details h3')];

withText('#kernel-table th button', 'of roof').click();
seen.byRoof = names();
one('#nested').click();
withText('#kernel-table th button', 'flops/byte').click();
seen.flatByIntensity = names();

const widths = () => Object.fromEntries(every('#icicle button').map(cell => [cell.title, cell.style.width]));
seen.icicleByTime = widths();
one('#width').value = 'flops';
send(one('#width'), 'change');
seen.icicle = widths();
withText('#icicle button', 'advance').click();
seen.zoomed = widths();
seen.node = texts('#node')[0];
withText('#icicle button', 'loop').click();
seen.details = Object.fromEntries(visible('#details figure').map(each => [each.firstChild.textContent, each.innerText]));

const code = one('.row[aria-selected=true] span:last-child').getBoundingClientRect();
seen.characters = (one('#listing').getBoundingClientRect().right - code.left) / one('#character').getBoundingClientRect().width;
report();
