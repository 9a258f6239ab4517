// Builds reqlens.vsix: the bundled extension and the server's wheel. Arguments go to `vsce package`.
import { execFileSync } from "node:child_process";
import { copyFileSync, rmSync } from "node:fs";
import { build } from "esbuild";

const repository = "../..";
const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");
const run = (program, ...options) => execFileSync(program, options, { stdio: "inherit" });

await build({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  platform: "node",
  target: "node20",
  external: ["vscode"],
});
await build({
  entryPoints: ["page/review.ts", "page/review.css"],
  outdir: "dist",
  bundle: true,
  minify: true,
});

rmSync("wheel", { recursive: true, force: true });
run(python, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", "wheel", repository);
for (const name of ["LICENSE", "NOTICE"]) copyFileSync(`${repository}/${name}`, name);

const given = process.argv.slice(2);
run(
  process.execPath,
  "node_modules/@vscode/vsce/vsce",
  "package",
  "--no-dependencies",
  "--allow-missing-repository",
  ...(given.length ? given : ["--out", "reqlens.vsix"]),
);
