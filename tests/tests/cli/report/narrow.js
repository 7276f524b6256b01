// A failure on a narrow page.
const root = document.documentElement, failure = all("#failures pre")[0];
seen.isNarrow = innerWidth <= 800 && root.scrollHeight > innerHeight;
seen.scrolled = scrollY;
seen.overflows = root.scrollWidth > innerWidth || failure.scrollWidth > failure.clientWidth;
seen.failure = failure.textContent;
seen.heading = texts("#title")[0];
seen.links = texts("#failures a");
