package physicstest

func moverCases() []testCase { return nil }
