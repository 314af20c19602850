import type { Call, PlanView, Proposal } from '#core/workstreams/plan.ts'
import { listIn, type Statements } from './statements.ts'

/** What agents have said about each folder of specs, and the order that the user accepted. */
export interface PlanTable {
  answers(specsFolder: string): PlanView
  /** Only answers are kept: a call that is under way ends with the process. */
  saveAnswers(plan: PlanView): void
  /** The ids of the specs. It is empty until a plan has been accepted. */
  order(specsFolder: string): string[]
  saveOrder(specsFolder: string, specs: string[]): void
}

interface AnswerRow {
  specs_folder: string
  session: string | null
  digest: string
}

interface ProposalRow extends AnswerRow {
  workstreams: string
  advice: string
}

interface ReviewRow extends AnswerRow {
  position: number
  spec: string
  ready: number
  summary: string
  open_questions: string
}

function proposalOf(row: ProposalRow): Call<Proposal> {
  const answer: Proposal = { workstreams: listIn(row.workstreams) ?? [], advice: listIn(row.advice) ?? [] }
  return { state: 'answered', session: row.session ?? undefined, digest: row.digest, answer }
}

function reviewOf(row: ReviewRow): PlanView['reviews'][number] {
  const openQuestions = listIn<string>(row.open_questions) ?? []
  const answer = { ready: row.ready === 1, summary: row.summary, openQuestions }
  return { id: row.spec, state: 'answered', session: row.session ?? undefined, digest: row.digest, answer }
}

export function createPlanTable(sql: Statements): PlanTable {
  function saveProposal({ specsFolder, proposal }: PlanView): void {
    sql.run('DELETE FROM plan_proposals WHERE specs_folder = ?', specsFolder)
    if (proposal?.state !== 'answered') return
    sql.put<ProposalRow>('plan_proposals', {
      specs_folder: specsFolder,
      session: proposal.session ?? null,
      digest: proposal.digest,
      workstreams: JSON.stringify(proposal.answer.workstreams),
      advice: JSON.stringify(proposal.answer.advice),
    })
  }

  function saveReviews({ specsFolder, reviews }: PlanView): void {
    sql.run('DELETE FROM spec_reviews WHERE specs_folder = ?', specsFolder)
    for (const [position, review] of reviews.entries()) {
      if (review.state !== 'answered') continue
      sql.put<ReviewRow>('spec_reviews', {
        specs_folder: specsFolder,
        position,
        spec: review.id,
        session: review.session ?? null,
        digest: review.digest,
        ready: Number(review.answer.ready),
        summary: review.answer.summary,
        open_questions: JSON.stringify(review.answer.openQuestions),
      })
    }
  }

  return {
    answers(specsFolder) {
      const proposal = sql.get<ProposalRow>('SELECT * FROM plan_proposals WHERE specs_folder = ?', specsFolder)
      const reviews = sql.all<ReviewRow>(
        'SELECT * FROM spec_reviews WHERE specs_folder = ? ORDER BY position',
        specsFolder,
      )
      return { specsFolder, running: false, proposal: proposal && proposalOf(proposal), reviews: reviews.map(reviewOf) }
    },

    saveAnswers(plan) {
      saveProposal(plan)
      saveReviews(plan)
    },

    order(specsFolder) {
      const query = 'SELECT spec FROM plan_orders WHERE specs_folder = ? ORDER BY position'
      return sql.all<{ spec: string }>(query, specsFolder).map(({ spec }) => spec)
    },

    saveOrder(specsFolder, specs) {
      sql.run('DELETE FROM plan_orders WHERE specs_folder = ?', specsFolder)
      for (const [position, spec] of specs.entries()) {
        sql.put('plan_orders', { specs_folder: specsFolder, position, spec })
      }
    },
  }
}
