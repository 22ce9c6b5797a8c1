// node precompile.mjs PYODIDE SOURCE.zip TARGET.zip ...
// Replaces each module in an archive by its bytecode, which only Pyodide's own Python can write.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const [home, ...paths] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(join(home, "pyodide.mjs")));
const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
python.runPython(`
import importlib.util, marshal, warnings, zipfile

warnings.simplefilter("ignore", SyntaxWarning)

# Flags of 1 mark bytecode that is not compared with a source file.
HEADER = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)

def precompile():
    with zipfile.ZipFile("source.zip") as source, zipfile.ZipFile("target.zip", "w") as target:
        for name in source.namelist():
            content = source.read(name)
            if name.endswith(".py"):
                code = compile(content, name, "exec", dont_inherit=True)
                name, content = name + "c", HEADER + marshal.dumps(code)
            target.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
`);
while (paths.length) {
  python.FS.writeFile("source.zip", readFileSync(paths.shift()));
  python.runPython("precompile()");
  writeFileSync(paths.shift(), python.FS.readFile("target.zip"));
}
