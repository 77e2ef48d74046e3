// A notebook takes a widget's script as one text, so the modules come as texts and get addresses here.

/** @param {Record<string, string>} sources by the names of their files @param {string} entry */
export function load(sources, entry) {
  const addresses = new Map();
  const addressOf = (name) => {
    if (!addresses.has(name)) {
      const linked = sources[name].replace(
        / from "[^"]*\/(\w+\.js)";$/gm,
        (_, other) => ` from "${addressOf(other)}";`,
      );
      addresses.set(name, URL.createObjectURL(new Blob([linked], { type: "text/javascript" })));
    }
    return addresses.get(name);
  };
  return import(addressOf(entry));
}
