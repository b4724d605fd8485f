package physicstest

func sensorCases() []testCase { return nil }
