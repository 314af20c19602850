/** What the demo's tasks ask for. The host sends these, and the scripted agent knows them. */
export const DEMO_PROMPTS = {
  fix: 'The cart total is sometimes a cent off. Find out why and fix it.',
  page: 'Build a cart page',
  attempts: 'Separate thousands in prices',
}

/** The scripted agent's two manners. Each makes one of the attempts. */
export const DEMO_MODELS = [
  { id: 'hasty', name: 'Hasty' },
  { id: 'careful', name: 'Careful' },
]
