// Runs the formatter that a project has installed and asks for: prettier, or biome.
const { spawnSync } = require("node:child_process");
const { createRequire } = require("node:module");
const path = require("node:path");

const FORMATTERS = {
  async prettier(file, text) {
    const prettier = createRequire(file)("prettier");
    const { ignored } = await prettier.getFileInfo(file, { ignorePath: ".prettierignore" });
    const options = await prettier.resolveConfig(file, { editorconfig: true });
    return ignored ? text : prettier.format(text, { ...options, filepath: file });
  },
  async "@biomejs/biome"(file, text) {
    const args = [createRequire(file).resolve("@biomejs/biome/bin/biome"), "format", `--stdin-file-path=${file}`];
    const env = { ...process.env, XDG_CACHE_HOME: __dirname }; // it makes a folder for logs there
    const options = { input: text, encoding: "utf8", cwd: path.dirname(file), env };
    const { status, stdout } = spawnSync(process.execPath, args, options);
    return status === 0 ? stdout : text;
  },
};

// formatted returns the text of each of some files. One that its formatter refuses stays as it is.
async function formatted(root, files) {
  const texts = [];
  for (const { file, text, formatter } of files) {
    texts.push(await FORMATTERS[formatter](path.join(root, file), text).catch(() => text));
  }
  return texts;
}

module.exports = { formatted };
