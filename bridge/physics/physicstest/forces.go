package physicstest

func forceCases() []testCase { return nil }
