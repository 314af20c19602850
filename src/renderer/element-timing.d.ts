import 'react'

declare module 'react' {
  interface HTMLAttributes<T> {
    /** Has Chromium note when the element's text is painted. The launch benchmark reads that. */
    elementtiming?: string
  }
}
