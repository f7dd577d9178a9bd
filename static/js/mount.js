// Shows the worker's Bokeh plots, each in the slot that its tag names. This comes with BokehJS, when the first plot does.
fwt.mount = (() => {
  const views = new Map();
  const numbers = new Intl.NumberFormat(document.documentElement.lang, { maximumSignificantDigits: 6 });
  let doc;

  async function show(plot) {
    const slot = document.querySelector(`[data-slot="${plot.tags[0]}"]`);
    if (!slot) return;
    for (const axis of plot.left) axis.formatter.doFormat = (ticks) => ticks.map(numbers.format);
    const view = await Bokeh.require("core/build_views").build_view(plot);
    // A worker that has been restarted brings its own plots.
    views.get(slot)?.remove();
    views.set(slot, view);
    view.build(slot);
  }

  async function patch(json) {
    doc ??= new (Bokeh.require("document").Document)();
    const before = [...doc.roots()];
    doc.apply_json_patch(json);
    for (const plot of doc.roots()) if (!before.includes(plot)) await show(plot);
  }

  // A canvas keeps its colors until it is painted again.
  const repaint = () => views.forEach((view) => view.request_repaint());
  fwt.on("chosen", (choices) => "theme" in choices && repaint());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);

  return { patch, forget: () => (doc = null) };
})();
