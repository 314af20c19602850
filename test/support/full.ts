/** `npm run test:full` adds the long matrices and the soak repetitions. */
export const IS_FULL = Boolean(process.env.SIGNALBOX_TEST_FULL)
