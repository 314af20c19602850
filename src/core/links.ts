/** The only links that ever leave the app. Any other scheme could start a program. */
export function isWebLink(url: string): boolean {
  return /^(https?:\/\/|mailto:)[^\s\p{Cc}]+$/iu.test(url)
}
