package physicstest

func contactCases() []testCase { return nil }
