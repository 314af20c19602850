/** Made from the IPC contract by the build. */
declare module 'virtual:operation-names' {
  const names: string[]
  export default names
}
