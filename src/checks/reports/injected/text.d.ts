// These files run inside the project's test runner. The build bundles them as text.
declare module '*.text.cjs' {
  const text: string;
  export default text;
}
declare module '*.text.py' {
  const text: string;
  export default text;
}
declare module '*.text.sh' {
  const text: string;
  export default text;
}
