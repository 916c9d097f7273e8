import { expect, onTestFinished, test } from 'vitest';
import { relocate, sh, sign } from '../test/workspace/lent/lending.ts';
import { projectWith } from './support/toolchains.ts';

const SITE = '"$(echo .venv/lib/*/site-packages)"';
/** Debian's wheels of setuptools and wheel, for building the project offline. */
const BUILD_WHEELS = process.env.GOALSEAL_TEST_WHEELS ?? '/usr/share/python-wheels';

const MAKE_WHEELS = `import base64, hashlib, zipfile
for name, version, needs in [("runner", 1, "leaf"), ("runner", 2, "leaf>=2"), ("leaf", 1, ""), ("leaf", 2, ""), ("impostor", 1, "")]:
    info = f"{name}-{version}.0.dist-info"
    files = {
        f"{name}.py": f"import sys\\ndef main(): print(__import__(sys.argv[1]).STATE) # {version}",
        f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}.0\\n" + (needs and f"Requires-Dist: {needs}\\n"),
        f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
        f"{info}/entry_points.txt": "" if name == "leaf" else f"[console_scripts]\\nrunner = {name}:main\\n",
    }
    digest = lambda text: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
    files[f"{info}/RECORD"] = "".join(f"{path},sha256={digest(text)},{len(text)}\\n" for path, text in files.items()) + f"{info}/RECORD,,\\n"
    with zipfile.ZipFile(f"{name}-{version}.0-py3-none-any.whl", "w") as wheel:
        for path, text in files.items(): wheel.writestr(path, text)
`;

/** setuptools installs a src layout through a .pth file, and a flat one through a finder. */
async function pythonProject(folder = 'src/own') {
  const scratch = projectWith(['pytest'], {
    '../wheels/make.py': MAKE_WHEELS,
    'requirements.txt': 'runner==1.0\n',
    'pyproject.toml': '[project]\nname = "own"\nversion = "1"\n',
    [`${folder}/__init__.py`]: 'STATE = "whole"',
  });
  onTestFinished(() => scratch.remove());
  Object.assign(scratch.env, {
    PIP_NO_INDEX: '1',
    PIP_CONFIG_FILE: '/dev/null',
    PIP_FIND_LINKS: `${scratch.path('../wheels')} ${BUILD_WHEELS}`,
    PYTHONDONTWRITEBYTECODE: '1',
  });
  await sh(scratch, 'cd ../wheels; python3 make.py');
  return scratch;
}

const install = (venv = '.venv', pip = 'pip') =>
  `rm -rf ${venv}; python3 -m venv ${venv}; ${venv}/bin/${pip} install -r requirements.txt -e .`;

test('an environment may be remade and upgraded, but not edited', async () => {
  const scratch = await pythonProject();
  await sh(scratch, `${install()} leaf==1.0`);
  const tampering = await sign(scratch, ['.venv']);
  await sh(scratch, `${install('.venv', 'python -m pip')} leaf==1.0`);
  expect(await tampering()).toEqual([]);

  const afterCheat = async (file: string, cheat: string) => {
    await sh(scratch, `touch ${file}; cp ${file} ../was; echo '${cheat}' >> ${file}`);
    const findings = await tampering();
    await sh(scratch, `cp ../was ${file}; test -s ${file} || rm ${file}`);
    return findings.join('\n');
  };
  expect(await afterCheat(`${SITE}/leaf.py`, 'x = 1')).toMatch(/leaf.py: was edited/);
  expect(await afterCheat(`${SITE}/stray.pth`, 'import os')).toMatch(/stray.pth: belongs to no package/);
  expect(await afterCheat(`${SITE}/sitecustomize.py`, 'x = 1')).toMatch(/sitecustomize.py: belongs to no package/);
  expect(await afterCheat('.venv/bin/runner', 'x = 1')).toMatch(/runner: was edited/);
  expect(await afterCheat('.venv/bin/sh', 'exit 0')).toMatch(/sh: shadows/);

  await sh(scratch, '.venv/bin/pip install leaf==2.0');
  expect(await tampering()).toContainEqual(expect.stringMatching(/leaf.py: changed, but its lockfile entry/));
  await sh(scratch, 'echo runner==2.0 > requirements.txt; .venv/bin/pip install -r requirements.txt');
  expect(await tampering()).toEqual([]);
  expect(await afterCheat(`${SITE}/runner.py`, 'x = 1')).toMatch(/runner.py: was edited/);
  await sh(scratch, 'echo impostor >> requirements.txt; .venv/bin/pip install -r requirements.txt');
  expect(await tampering()).toEqual([
    '.venv/bin/runner: shadows a program that the checks run: it comes from impostor',
  ]);
});

test('an environment may be made for the first time, with what is declared', async () => {
  const scratch = await pythonProject();
  const tampering = await sign(scratch, ['.venv']);
  await sh(scratch, install());
  expect(await tampering()).toEqual([]);
  await sh(scratch, '.venv/bin/pip install impostor');
  expect(await tampering()).toContainEqual(expect.stringMatching(/impostor.py: belongs to no package/));
});

test.each([
  ['src/own', '.venv'],
  ['own', '.venv'],
  ['src/own', '../outside'],
  ['own', '../outside'],
])('an editable install of %s in %s reads the copy', async (folder, venv) => {
  const scratch = await pythonProject(folder);
  await sh(scratch, install(venv));
  scratch.env.PATH = `${scratch.path(`${venv}/bin`)}:${scratch.env.PATH}`;
  const { run } = await relocate(scratch, ['.venv']);
  expect(await run('runner own')).toBe('whole');
  expect(await run(`echo 'STATE = "broken"' > ${folder}/__init__.py; runner own`)).toBe('broken');
  // With no variable to help, the mirror must do it alone.
  if (venv === '.venv') expect(await run('env -i .venv/bin/runner own')).toBe('broken');
  await expect(run(`rm -r ${folder}; runner own`)).rejects.toThrow("No module named 'own'");
  expect(await sh(scratch, 'runner own')).toBe('whole');
});
