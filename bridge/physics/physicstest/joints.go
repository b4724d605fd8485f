package physicstest

func jointCases() []testCase { return nil }
