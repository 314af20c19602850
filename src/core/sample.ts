/** The start of a list that may be long. */
export interface Sample {
  first: string[]
  total: number
}
