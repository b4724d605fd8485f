package ecs

// The limits are not exported, so that they can be raised.
const (
	MaxTypes   = maxTypes
	MaxBacklog = maxBacklog
)
