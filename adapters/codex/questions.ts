import { z } from 'zod'
import type { Question } from '#core/transcript/tools.ts'
import { listOf, maybeText } from '../lenient.ts'

export const QUESTION_METHOD = 'item/tool/requestUserInput'

export const questionRequest = z.object({
  threadId: z.string(),
  itemId: z.string(),
  questions: z.array(
    z.object({
      id: z.string(),
      question: z.string(),
      header: maybeText,
      options: listOf(z.object({ label: z.string(), description: maybeText })),
    }),
  ),
})
export type QuestionRequest = z.infer<typeof questionRequest>

const questionReply = z.object({ answers: z.record(z.string(), z.object({ answers: z.array(z.string()) })) })

export function questionsOf({ questions }: QuestionRequest): Question[] {
  return questions.map(({ question, header, options }) => ({ question, header, options }))
}

/** Signalbox files an answer under its question, and Codex under the question's id. */
export function replyWith({ questions }: QuestionRequest, answers: Record<string, string>): object {
  const given = new Map(Object.entries(answers))
  const answered = questions.filter(({ question }) => given.has(question))
  return { answers: Object.fromEntries(answered.map(({ id, question }) => [id, { answers: [given.get(question)] }])) }
}

export function answersIn({ questions }: QuestionRequest, reply: unknown): Record<string, string> {
  const given = new Map(Object.entries(questionReply.safeParse(reply).data?.answers ?? {}))
  const answered = questions.filter(({ id }) => given.has(id))
  return Object.fromEntries(answered.map(({ id, question }) => [question, given.get(id)?.answers.join(', ') ?? '']))
}
