AWSTemplateFormatVersion: "2010-09-09"
Transform: AWS::Serverless-2016-10-31
Description: Greenroom, write access for AI agents that an owner can trust

Parameters:
  Architecture:
    Type: String
    Default: arm64
    AllowedValues: [arm64, x86_64]
    Description: The functions' processor. The layer runs on both.
  BedrockModel:
    Type: String
    Default: us.anthropic.claude-haiku-5-5
    AllowedPattern: "[A-Za-z0-9.:-]*"
    Description: The id of a Bedrock model or inference profile. Empty turns models off.
  AlarmEmail:
    Type: String
    Default: ""
    AllowedPattern: '([^@\s]+@[^@\s]+)?'
    Description: An address to tell when an alarm goes off.
  WithDashboard:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether to make a CloudWatch dashboard. An account's first three are free, and others cost $3 a month.
  ExtraOrigins:
    Type: String
    Default: ""
    Description: Browser origins, besides the stack's own, that may call the API. Comma-separated.
  ExtraPacks:
    Type: String
    Default: ""
    Description: Modules under shared/ that declare tool packs of your own. Comma-separated.
  PreviewSecrets:
    Type: String
    Default: ""
    AllowedPattern: "[A-Za-z0-9_.*-]*"
    Description: The secret that packs' reads and previews may use, or a pattern such as read_*.
  WorkerConcurrency:
    Type: Number
    Default: 4
    MinValue: 2
    MaxValue: 1000
    Description: How many jobs may run at once. The default leaves room in a new account's quota of 10 functions.
  SubnetIds:
    Type: String
    Default: ""
    AllowedPattern: "(subnet-[0-9a-f]+(,subnet-[0-9a-f]+)*)?"
    Description: Private subnets to run the functions in, comma-separated. Empty means no VPC.
  SecurityGroupIds:
    Type: String
    Default: ""
    AllowedPattern: "(sg-[0-9a-f]+(,sg-[0-9a-f]+)*)?"
    Description: The functions' security groups in those subnets, comma-separated.
  PrivateRanges:
    Type: String
    Default: ""
    AllowedPattern: '((((25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])\.){3}(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])/(3[0-2]|[12]?[0-9])|f[cd][0-9a-f]{2}(:[0-9a-f]{1,4}){0,6}::/(12[0-8]|1[01][0-9]|[1-9]?[0-9]))(, ?|$))*'
    ConstraintDescription: must be CIDR ranges such as 10.0.0.0/16 or fd12:3456::/48, comma-separated
    Description: The private ranges that connections may call from those subnets, comma-separated.
  DomainName:
    Type: String
    Default: ""
    AllowedPattern: '([a-z0-9-]+(\.[a-z0-9-]+)+)?'
    Description: A domain of your own to serve from, such as agents.example.com.
  CertificateArn:
    Type: String
    Default: ""
    Description: An ACM certificate for that domain, in the stack's region.
  Tracing:
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
    Description: Whether Lambda sends traces to X-Ray.
  ExistingTable:
    Type: String
    Default: ""
    Description: The name of a retained or restored table to use instead of a new one.
  ExistingTableStreamArn:
    Type: String
    Default: ""
    Description: The ARN of that table's NEW_IMAGE stream.

Rules:
  AdoptedTableHasItsStream:
    RuleCondition: !Not [!Equals [!Ref ExistingTable, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref ExistingTableStreamArn, ""]]
        AssertDescription: ExistingTable needs ExistingTableStreamArn.
  SubnetsHaveSecurityGroups:
    RuleCondition: !Not [!Equals [!Ref SubnetIds, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref SecurityGroupIds, ""]]
        AssertDescription: SubnetIds needs SecurityGroupIds.
  PrivateRangesHaveSubnets:
    RuleCondition: !Not [!Equals [!Ref PrivateRanges, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref SubnetIds, ""]]
        AssertDescription: PrivateRanges needs SubnetIds.
  DomainHasItsCertificate:
    RuleCondition: !Not [!Equals [!Ref DomainName, ""]]
    Assertions:
      - Assert: !Not [!Equals [!Ref CertificateArn, ""]]
        AssertDescription: DomainName needs CertificateArn.

Conditions:
  HasPreviewSecrets: !Not [!Equals [!Ref PreviewSecrets, ""]]
  InVpc: !And [!Not [!Equals [!Ref SubnetIds, ""]], !Not [!Equals [!Ref SecurityGroupIds, ""]]]
  HasDomain: !And [!Not [!Equals [!Ref DomainName, ""]], !Not [!Equals [!Ref CertificateArn, ""]]]
  NewTable: !Equals [!Ref ExistingTable, ""]
  HasModel: !Not [!Equals [!Ref BedrockModel, ""]]
  HasDashboard: !Equals [!Ref WithDashboard, "true"]
  HasAlarmEmail: !Not [!Equals [!Ref AlarmEmail, ""]]
  # MiniStack leaves a Number parameter as text, and then polls no queue. The default avoids that.
  UsualConcurrency: !Equals [!Ref WorkerConcurrency, "4"]
  Traced: !Equals [!Ref Tracing, "true"]

Globals:
  Function:
    Runtime: python3.13
    Handler: handler.handle
    Architectures: [!Ref Architecture]
    Layers: [!Ref ToolsLayer]
    # Lambda's share of a processor grows with memory, and cold starts are bound by it.
    MemorySize: 1024
    # A request gives up by itself after 25 s, and the API waits 30.
    Timeout: 29
    Tracing: !If [Traced, Active, PassThrough]
    VpcConfig: !If
      - InVpc
      - SubnetIds: !Split [",", !Ref SubnetIds]
        SecurityGroupIds: !Split [",", !Ref SecurityGroupIds]
      - !Ref AWS::NoValue
    LoggingConfig:
      LogGroup: !Ref FunctionLogs
    Environment:
      Variables:
        GREENROOM_TABLE: !If [NewTable, !Ref Table, !Ref ExistingTable]
        GREENROOM_PARAMETER_PATH: !Sub /greenroom/${AWS::StackName}
        GREENROOM_QUEUE_URL: !Ref Queue
        GREENROOM_QUEUE_ARN: !GetAtt Queue.Arn
        GREENROOM_SCHEDULE_GROUP: !Ref ScheduleGroup
        GREENROOM_SCHEDULER_ROLE_ARN: !GetAtt SchedulerRole.Arn
        GREENROOM_EVENT_BUS: !Ref EventBus
        GREENROOM_URL: !If [HasDomain, !Sub "https://${DomainName}", !GetAtt Api.ApiEndpoint]
        GREENROOM_ORIGINS: !Ref ExtraOrigins
        GREENROOM_MODEL: !Ref BedrockModel
        GREENROOM_PACKS: !Ref ExtraPacks
        GREENROOM_WORKERS: !Ref WorkerConcurrency
        POWERTOOLS_SERVICE_NAME: !Ref AWS::StackName
        # Unset when deployed. `sam local --env-vars` sets only variables that are named here.
        AWS_ENDPOINT_URL: !Ref AWS::NoValue

Resources:
  # HTTP API. It comes first: `sam local start-api` finds no routes if a function does.

  Api:
    Type: AWS::ApiGatewayV2::Api
    Properties:
      Name: !Ref AWS::StackName
      ProtocolType: HTTP

  Stage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref Api
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: 500
        ThrottlingBurstLimit: 1000
      AccessLogSettings:
        DestinationArn: !GetAtt AccessLogs.Arn
        # The path has no query string, so a token put in a URL by mistake is not logged.
        Format: >-
          {"requestId": "$context.requestId", "time": "$context.requestTime",
          "ip": "$context.identity.sourceIp", "method": "$context.httpMethod",
          "path": "$context.path", "status": "$context.status",
          "latency": "$context.responseLatency", "error": "$context.integrationErrorMessage"}

  Domain:
    Type: AWS::ApiGatewayV2::DomainName
    Condition: HasDomain
    Properties:
      DomainName: !Ref DomainName
      DomainNameConfigurations:
        - {CertificateArn: !Ref CertificateArn, EndpointType: REGIONAL, SecurityPolicy: TLS_1_2}

  DomainMapping:
    Type: AWS::ApiGatewayV2::ApiMapping
    Condition: HasDomain
    Properties:
      ApiId: !Ref Api
      DomainName: !Ref Domain
      Stage: !Ref Stage

  McpIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${McpFunction.Arn}/invocations
      PayloadFormatVersion: "2.0"

  RestIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${RestFunction.Arn}/invocations
      PayloadFormatVersion: "2.0"

  SlackIntegration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref Api
      IntegrationType: AWS_PROXY
      IntegrationUri: !Sub arn:${AWS::Partition}:apigateway:${AWS::Region}:lambda:path/2015-03-31/functions/${SlackFunction.Arn}/invocations
      PayloadFormatVersion: "2.0"

  McpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /mcp
      Target: !Sub integrations/${McpIntegration}

  # A route key cannot end in a slash, but a greedy variable also matches nothing.
  McpSlashRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /mcp/{proxy+}
      Target: !Sub integrations/${McpIntegration}

  ApiMcpRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /api/mcp
      Target: !Sub integrations/${McpIntegration}

  ApiMcpSlashRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /api/mcp/{proxy+}
      Target: !Sub integrations/${McpIntegration}

  SlackRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: ANY /slack/interactions
      Target: !Sub integrations/${SlackIntegration}

  RestRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref Api
      RouteKey: $default
      Target: !Sub integrations/${RestIntegration}

  McpPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref McpFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  RestPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref RestFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  SlackPermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref SlackFunction
      Action: lambda:InvokeFunction
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${Api}/*

  # Code

  ToolsLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-tools
      ContentUri: layers/tools
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64, x86_64]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: arm64

  # Checking an ID token's signature takes a native library as large as all the rest.
  SignInLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-sign-in
      ContentUri: layers/sign-in
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64, x86_64]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: arm64

  # The official MCP client would double the size of every function's layer.
  ConnectionsLayer:
    Type: AWS::Serverless::LayerVersion
    Properties:
      LayerName: !Sub ${AWS::StackName}-connections
      ContentUri: layers/connections
      CompatibleRuntimes: [python3.13]
      CompatibleArchitectures: [arm64, x86_64]
      RetentionPolicy: Delete
    Metadata:
      BuildMethod: makefile
      BuildArchitecture: arm64

  # It has no route: the other functions and the command line invoke it directly.
  ConnectionsFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/connections
      Layers: [!Ref ConnectionsLayer]
      Role: !GetAtt ConnectionsRole.Arn
      Environment:
        Variables:
          GREENROOM_PRIVATE_RANGES: !Ref PrivateRanges
      # A call gives up by itself after 50 s at most.
      Timeout: 55

  McpFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/mcp
      Role: !GetAtt McpRole.Arn
      Environment:
        Variables:
          GREENROOM_CONNECTIONS_FUNCTION: !Ref ConnectionsFunction

  RestFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/rest
      Layers: [!Ref SignInLayer]
      Role: !GetAtt RestRole.Arn
      Environment:
        Variables:
          GREENROOM_CONNECTIONS_FUNCTION: !Ref ConnectionsFunction

  # Slack waits 3 s for its answer, and the REST function's cold start could take most of that.
  SlackFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/slack
      Role: !GetAtt SlackRole.Arn

  WorkerFunction:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: functions/worker
      Role: !GetAtt WorkerRole.Arn
      Environment:
        Variables:
          GREENROOM_CONNECTIONS_FUNCTION: !Ref ConnectionsFunction
      Timeout: 60
      # A job comes back through the queue on purpose. The code bounds how often.
      RecursiveLoop: Allow
      Events:
        Stream:
          Type: DynamoDB
          Properties:
            Stream: !If [NewTable, !GetAtt Table.StreamArn, !Ref ExistingTableStreamArn]
            StartingPosition: TRIM_HORIZON
            BatchSize: 25
            FilterCriteria:
              Filters:
                - Pattern: '{"eventName": ["INSERT", "MODIFY"], "dynamodb": {"NewImage": {"kind": {"S": ["job", "audit"]}}}}'
            # Without these, one failing record holds up its shard for a day.
            FunctionResponseTypes: [ReportBatchItemFailures]
            MaximumRetryAttempts: 3
            BisectBatchOnFunctionError: true
            DestinationConfig:
              OnFailure:
                Destination: !GetAtt DeadLetters.Arn
        Queue:
          Type: SQS
          Properties:
            Queue: !GetAtt Queue.Arn
            BatchSize: 1
            # Unlike reserved concurrency, this needs no spare quota and throttles no message.
            ScalingConfig: {MaximumConcurrency: !If [UsualConcurrency, 4, !Ref WorkerConcurrency]}
            FunctionResponseTypes: [ReportBatchItemFailures]
        Sweep:
          Type: ScheduleV2
          Properties:
            GroupName: !Ref ScheduleGroup
            ScheduleExpression: rate(5 minutes)
            Input: '{"sweep": true}'

  # State, jobs and events

  Table:
    Type: AWS::DynamoDB::Table
    Condition: NewTable
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: due_shard, AttributeType: S}
        - {AttributeName: due_at, AttributeType: "N"}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      GlobalSecondaryIndexes:
        - IndexName: due
          KeySchema:
            - {AttributeName: due_shard, KeyType: HASH}
            - {AttributeName: due_at, KeyType: RANGE}
          Projection: {ProjectionType: KEYS_ONLY}
      StreamSpecification: {StreamViewType: NEW_IMAGE}
      TimeToLiveSpecification: {AttributeName: ttl, Enabled: true}
      PointInTimeRecoverySpecification: {PointInTimeRecoveryEnabled: true}

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      # Six times the worker's timeout, as Lambda advises.
      VisibilityTimeout: 360
      SqsManagedSseEnabled: true
      RedrivePolicy:
        deadLetterTargetArn: !GetAtt DeadLetters.Arn
        maxReceiveCount: 5

  DeadLetters:
    Type: AWS::SQS::Queue
    Properties:
      MessageRetentionPeriod: 1209600
      SqsManagedSseEnabled: true

  ScheduleGroup:
    Type: AWS::Scheduler::ScheduleGroup

  EventBus:
    Type: AWS::Events::EventBus
    Properties:
      Name: !Sub ${AWS::StackName}-events

  # Permissions

  FunctionPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: What every Greenroom function needs
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: [logs:CreateLogStream, logs:PutLogEvents]
            Resource: !GetAtt FunctionLogs.Arn
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !GetAtt ConnectionsFunction.Arn
          # To give each connection a share of the account's functions. It cannot name a resource.
          - Effect: Allow
            Action: lambda:GetAccountSettings
            Resource: "*"
          # A transaction is authorised by the actions inside it.
          - Effect: Allow
            Action:
              - dynamodb:GetItem
              - dynamodb:BatchGetItem
              - dynamodb:BatchWriteItem
              - dynamodb:Query
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:ConditionCheckItem
            Resource: !Sub
              - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}
              - Name: !If [NewTable, !Ref Table, !Ref ExistingTable]
          - !If
            - HasModel
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource:
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}::foundation-model/${BedrockModel}
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${BedrockModel}
                - !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:project/default
            - !Ref AWS::NoValue
          # The models behind the profile, in whichever region it picks, and only through it.
          - !If
            - HasModel
            - Effect: Allow
              Action: bedrock:InvokeModel
              Resource: !Sub arn:${AWS::Partition}:bedrock:*::foundation-model/*
              Condition:
                ArnEquals:
                  bedrock:InferenceProfileArn: !Sub arn:${AWS::Partition}:bedrock:${AWS::Region}:${AWS::AccountId}:inference-profile/${BedrockModel}
            - !Ref AWS::NoValue
          # These two actions cannot name a resource.
          - !If
            - Traced
            - Effect: Allow
              Action: [xray:PutTraceSegments, xray:PutTelemetryRecords]
              Resource: "*"
            - !Ref AWS::NoValue

  # Lambda makes a function's network interfaces with the function's role, and asks for "*".
  VpcPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: InVpc
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DescribeNetworkInterfaces
              - ec2:DescribeSubnets
              - ec2:DeleteNetworkInterface
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"
          # This key is present only in calls from the function's own code, which needs none of it.
          - Effect: Deny
            Action:
              - ec2:CreateNetworkInterface
              - ec2:DeleteNetworkInterface
              - ec2:AssignPrivateIpAddresses
              - ec2:UnassignPrivateIpAddresses
            Resource: "*"
            Condition:
              "Null": {lambda:SourceFunctionArn: "false"}

  PreviewSecretsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasPreviewSecrets
    Properties:
      Roles: [!Ref McpRole, !Ref RestRole, !Ref SlackRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParameter
            Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/secrets/*/pack-${PreviewSecrets}

  McpRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      ManagedPolicyArns: [!Ref FunctionPolicy, !If [InVpc, !Ref VpcPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: mcp
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/tokens/*

  RestRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      ManagedPolicyArns: [!Ref FunctionPolicy, !If [InVpc, !Ref VpcPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: rest
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [ssm:GetParameter, ssm:PutParameter, ssm:DeleteParameter]
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/tokens/*
              # Connecting a mailbox checks the sender, and can send a test message.
              - Effect: Allow
                Action: [ses:GetEmailIdentity, ses:SendEmail, ses:SendRawEmail]
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*
              - Effect: Allow
                Action: [ssm:GetParameter, ssm:PutParameter, ssm:DeleteParameter]
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/sso/client-secret
              # The console stores secrets, and only the worker reads them.
              - Effect: Allow
                Action: [ssm:PutParameter, ssm:DeleteParameter]
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/secrets/*

  SlackRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      ManagedPolicyArns: [!Ref FunctionPolicy, !If [InVpc, !Ref VpcPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: slack
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/secrets/*/slack
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt Queue.Arn

  WorkerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      ManagedPolicyArns: [!Ref FunctionPolicy, !If [InVpc, !Ref VpcPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: worker
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [dynamodb:ListStreams, dynamodb:DescribeStream, dynamodb:GetShardIterator, dynamodb:GetRecords]
                Resource: !Sub
                  - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}/stream/*
                  - Name: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Effect: Allow
                Action: dynamodb:Query
                Resource: !Sub
                  - arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${Name}/index/due
                  - Name: !If [NewTable, !Ref Table, !Ref ExistingTable]
              - Effect: Allow
                Action: [sqs:SendMessage, sqs:ReceiveMessage, sqs:DeleteMessage, sqs:GetQueueAttributes]
                Resource: !GetAtt Queue.Arn
              - Effect: Allow
                Action: sqs:SendMessage
                Resource: !GetAtt DeadLetters.Arn
              - Effect: Allow
                Action: scheduler:CreateSchedule
                Resource: !Sub arn:${AWS::Partition}:scheduler:${AWS::Region}:${AWS::AccountId}:schedule/${ScheduleGroup}/*
              - Effect: Allow
                Action: iam:PassRole
                Resource: !GetAtt SchedulerRole.Arn
                Condition:
                  StringEquals: {iam:PassedToService: scheduler.amazonaws.com}
              - Effect: Allow
                Action: events:PutEvents
                Resource: !GetAtt EventBus.Arn
              # To send only what some rule listens for. This action cannot be limited to one bus.
              - Effect: Allow
                Action: events:ListRules
                Resource: "*"
              - Effect: Allow
                Action: ssm:GetParameter
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/secrets/*
              # Each workspace chooses its sender among the account's verified identities.
              - Effect: Allow
                Action: [ses:SendEmail, ses:SendRawEmail]
                Resource:
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:identity/*
                  - !Sub arn:${AWS::Partition}:ses:${AWS::Region}:${AWS::AccountId}:configuration-set/*

  # It reads strangers' replies, so it has no access to the table.
  ConnectionsRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - {Effect: Allow, Action: sts:AssumeRole, Principal: {Service: lambda.amazonaws.com}}
      ManagedPolicyArns: [!If [InVpc, !Ref VpcPolicy, !Ref AWS::NoValue]]
      Policies:
        - PolicyName: connections
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt FunctionLogs.Arn
              - Effect: Allow
                Action: [ssm:GetParameter, ssm:GetParametersByPath, ssm:PutParameter, ssm:DeleteParameter]
                Resource: !Sub arn:${AWS::Partition}:ssm:${AWS::Region}:${AWS::AccountId}:parameter/greenroom/${AWS::StackName}/connections/*
              - !If
                - Traced
                - Effect: Allow
                  Action: [xray:PutTraceSegments, xray:PutTelemetryRecords]
                  Resource: "*"
                - !Ref AWS::NoValue

  SchedulerRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: {Service: scheduler.amazonaws.com}
            Condition:
              StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}
      Policies:
        - PolicyName: wake
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: sqs:SendMessage, Resource: !GetAtt Queue.Arn}

  # Logs, alarms and the dashboard

  FunctionLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  AccessLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 30

  AlarmTopic:
    Type: AWS::SNS::Topic

  AlarmSubscription:
    Type: AWS::SNS::Subscription
    Condition: HasAlarmEmail
    Properties:
      TopicArn: !Ref AlarmTopic
      Protocol: email
      Endpoint: !Ref AlarmEmail

  ApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API answered more than five requests in five minutes with a 5xx.
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref Api}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 5
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  WorkerErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The worker has been failing for ten minutes. Timers and deliveries may be late.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref WorkerFunction}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  # Lambda does not count a record that the worker reports as failed among its errors.
  JobFaultsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Jobs or stream records have been failing for ten minutes. The worker's log says why.
      Namespace: Greenroom
      MetricName: Faults
      Dimensions: [{Name: service, Value: !Ref AWS::StackName}, {Name: function, Value: worker}]
      Statistic: Sum
      Period: 300
      EvaluationPeriods: 2
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  StreamLagAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The worker is more than a minute behind the table's stream.
      Namespace: AWS/Lambda
      MetricName: IteratorAge
      Dimensions: [{Name: FunctionName, Value: !Ref WorkerFunction}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 60000
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  DeadLettersAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: Work kept failing and is in the dead-letter queue.
      Namespace: AWS/SQS
      MetricName: ApproximateNumberOfMessagesVisible
      Dimensions: [{Name: QueueName, Value: !GetAtt DeadLetters.QueueName}]
      Statistic: Maximum
      Period: 300
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: notBreaching
      AlarmActions: [!Ref AlarmTopic]

  Dashboard:
    Type: AWS::CloudWatch::Dashboard
    Condition: HasDashboard
    Properties:
      DashboardBody: !Sub |
        {"widgets": [
          {"type": "alarm", "width": 24, "height": 2, "properties": {"title": "Alarms", "alarms": [
            "${ApiErrorsAlarm.Arn}", "${WorkerErrorsAlarm.Arn}", "${JobFaultsAlarm.Arn}",
            "${StreamLagAlarm.Arn}", "${DeadLettersAlarm.Arn}"]}},
          {"type": "metric", "width": 12, "properties": {"title": "Requests", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/ApiGateway", "Count", "ApiId", "${Api}"],
            ["AWS/ApiGateway", "4xx", "ApiId", "${Api}"],
            ["AWS/ApiGateway", "5xx", "ApiId", "${Api}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Duration, p95", "region": "${AWS::Region}", "stat": "p95", "metrics": [
            ["AWS/Lambda", "Duration", "FunctionName", "${McpFunction}"],
            ["AWS/Lambda", "Duration", "FunctionName", "${RestFunction}"],
            ["AWS/Lambda", "Duration", "FunctionName", "${SlackFunction}"],
            ["AWS/Lambda", "Duration", "FunctionName", "${ConnectionsFunction}"],
            ["AWS/Lambda", "Duration", "FunctionName", "${WorkerFunction}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Function errors", "region": "${AWS::Region}", "stat": "Sum", "metrics": [
            ["AWS/Lambda", "Errors", "FunctionName", "${McpFunction}"],
            ["AWS/Lambda", "Errors", "FunctionName", "${RestFunction}"],
            ["AWS/Lambda", "Errors", "FunctionName", "${SlackFunction}"],
            ["AWS/Lambda", "Errors", "FunctionName", "${ConnectionsFunction}"],
            ["AWS/Lambda", "Errors", "FunctionName", "${WorkerFunction}"]]}},
          {"type": "metric", "width": 12, "properties": {"title": "Jobs waiting and dead", "region": "${AWS::Region}", "stat": "Maximum", "metrics": [
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${Queue.QueueName}"],
            ["AWS/SQS", "ApproximateNumberOfMessagesVisible", "QueueName", "${DeadLetters.QueueName}"]]}}
        ]}

# The command line builds its configuration from these and from the parameters.
Outputs:
  Url:
    Description: The console and the REST API
    Value: !If [HasDomain, !Sub "https://${DomainName}", !GetAtt Api.ApiEndpoint]
  McpUrl:
    Description: The MCP endpoint
    Value: !If [HasDomain, !Sub "https://${DomainName}/mcp", !Sub "${Api.ApiEndpoint}/mcp"]
  DomainTarget:
    Condition: HasDomain
    Description: Point the domain's CNAME or alias record here
    Value: !GetAtt Domain.RegionalDomainName
  Table:
    Value: !If [NewTable, !Ref Table, !Ref ExistingTable]
  ParameterPath:
    Value: !Sub /greenroom/${AWS::StackName}
  QueueUrl:
    Value: !Ref Queue
  QueueArn:
    Value: !GetAtt Queue.Arn
  ScheduleGroup:
    Value: !Ref ScheduleGroup
  SchedulerRoleArn:
    Value: !GetAtt SchedulerRole.Arn
  EventBus:
    Value: !Ref EventBus
  ConnectionsFunctionName:
    Value: !Ref ConnectionsFunction
