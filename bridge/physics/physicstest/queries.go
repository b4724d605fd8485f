package physicstest

func queryCases() []testCase { return nil }
