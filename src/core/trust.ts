/** Why the user is asked, given the files that were found. */
export function describeUntrusted(files: string[]): string {
  return `It has ${files.join(', ')}. Through such files a folder can make an agent run programs at once, in every mode, without asking.`
}
