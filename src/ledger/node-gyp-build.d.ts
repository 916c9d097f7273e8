declare module 'node-gyp-build' {
  export default function loadAddon<Addon>(packageFolder: string): Addon;
}
