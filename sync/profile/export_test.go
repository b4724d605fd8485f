package profile

// HistoryLength is not exported, so that it can be raised.
const HistoryLength = historyLength
