// Shows the worker's Bokeh document. A Panel pane goes to its slot, and a plot gets a view of its own.
fwt.mount = (() => {
  let doc;

  async function open(json) {
    doc = Bokeh.require("document").Document.from_json(json);
    for (const model of doc.all_models) {
      for (const slot of model.tags?.length ? document.querySelectorAll(`[data-slot="${model.tags[0]}"]`) : []) {
        if (model instanceof Bokeh.Models.Plot) {
          const view = await Bokeh.require("core/build_views").build_view(model);
          view.build(slot);
          // A canvas keeps its colors until it is painted again.
          const repaint = () => view.request_repaint();
          document.addEventListener("fwt:chosen", ({ detail }) => "theme" in detail && repaint());
          matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);
        } else {
          model.properties.text.change.connect(() => fwt.slots.put(model.tags[0], model.text));
          fwt.slots.put(model.tags[0], model.text);
        }
      }
    }
    fwt.emit("drawn");
  }

  function patch(json) {
    doc.apply_json_patch(json);
    fwt.emit("drawn");
  }

  return { open, patch };
})();
