// What the schemas of this folder are made of. They describe what a host on another machine may send.
import { z } from 'zod'

/** More rows than any list of the window can use. */
const MAX_ROWS = 100_000
/** The range of a `Date`. */
const MAX_TIME = 8.64e15

/** Makes an id or a folder of the sending host into the form that the client keeps. */
export type Qualify = (own: string) => string

type FieldsOf<Type> = { [Key in keyof Required<Type>]: z.ZodType<Type[Key]> }

/** An object's schema. It drops the fields that it does not name, so the compiler asks for every one of the type. */
export function fields<Type>(shape: FieldsOf<Type>): z.ZodType<Type> {
  return z.object(shape as z.ZodRawShape) as z.ZodType as z.ZodType<Type>
}

/** A union's schema. The compiler refuses one that would turn away a member of the type. */
export function every<Type>() {
  return <Schema extends z.ZodType<Type>>(schema: Schema & ([Type] extends [z.output<Schema>] ? unknown : never)) =>
    schema as z.ZodType<Type>
}

export const list = <Row extends z.ZodType>(row: Row) => z.array(row).max(MAX_ROWS)

/** Only the size of the whole message bounds it, as that of a line bounds an agent's text. */
export const text = z.string()
export const texts = list(text)
export const name = z.string().max(10_000)
export const number = z.number()
export const flag = z.boolean()
/** An agent can report a time that is none. */
export const time = z.number().min(-MAX_TIME).max(MAX_TIME).catch(0)

export const maybe = {
  text: text.optional(),
  texts: texts.optional(),
  name: name.optional(),
  number: number.optional(),
  flag: flag.optional(),
  time: time.optional(),
}

export const sample = z.object({ first: texts, total: number })
export const lineCounts = z.object({ added: number, removed: number })
export const diffSize = lineCounts.extend({ files: number })
