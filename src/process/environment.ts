/** Windows spells it `Path`. Only `process.env` itself hides that, so a plain copy would seem to have no PATH. */
export function copyOfEnv(env: NodeJS.ProcessEnv, platform = process.platform): NodeJS.ProcessEnv {
  if (platform !== 'win32') return { ...env };
  return Object.fromEntries(Object.entries(env).map(([name, value]) => [name.replace(/^path$/i, 'PATH'), value]));
}
